import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { type Line, toned, widthOf, wrapped } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { type StateLook, TOOL_LOOKS } from "../common/states.ts";
import type { ResultProps } from "../common/transcript-props.ts";
import { calledIn } from "./called-in.ts";
import { VERDICT_LOOKS } from "./verdict.ts";

/** Until it is expanded: a headline of at most this many lines, and as many lines of detail. */
const FOLDED_LINES = 3;
const OUTPUT_LINES = 6;
const INDENT = "  ";

export function ToolboxResult(props: ResultProps): ReactElement {
  const { text, details, isError, expanded, expandKey } = props;
  const { width } = useEnvironment();
  if (isOutput(props)) return <Output {...props} />;
  const { glyph, tone } = lookOf(props);
  const [headline = "", ...rest] = text.split("\n");
  const head = wrapped(headline, width, { tone: isError ? "error" : undefined }, INDENT).map((line, index) =>
    index === 0 ? [toned(tone, `${glyph} `), ...line.slice(1)] : line,
  );
  if (expanded) {
    return <Lines lines={[...head, ...rest.flatMap((line) => wrapped(line, width, { tone: "toolOutput" }, INDENT))]} />;
  }

  const telling =
    details.action === "doctor"
      ? rest.filter((line) => /^\w+: (warn|fail)/.test(line))
      : rest.filter((line) => details.action !== "search" || !line.startsWith(INDENT));
  const rows = telling.slice(0, FOLDED_LINES).map(detailLine);
  const hidden = rest.length - rows.length + Math.max(0, head.length - FOLDED_LINES);
  const more = hidden > 0 ? [[toned("dim", `${INDENT}… ${hidden} more, ${expandKey} to expand`)]] : [];
  return <Lines lines={[...head.slice(0, FOLDED_LINES), ...rows, ...more]} />;
}

/** A stored result has the details of the tool that ran, so only the call tells it from an answer of toolbox's own. */
function isOutput({ args = {}, details, text }: ResultProps): boolean {
  if (details.action === "call" && typeof details.tool === "string") return true;
  const isRefusal = details.action === "call" && text.startsWith("Refused: ");
  const isLoan = details.action === "activate" && "chars" in details;
  return calledIn(args) !== undefined && !isRefusal && !isLoan;
}

/** What a tool that was called gave back. */
function Output({ text, isError, expanded, expandKey }: ResultProps): ReactElement {
  const { width } = useEnvironment();
  const tone = isError ? "error" : "toolOutput";
  const all = text.trimEnd() === "" ? [] : text.trimEnd().split("\n");
  if (expanded) return <Lines lines={all.flatMap((line) => (line === "" ? [[]] : wrapped(line, width, { tone })))} />;
  const shown = all.slice(0, OUTPUT_LINES).map((line): Line => [toned(tone, line.slice(0, width * 2))]);
  const hidden = all.length - shown.length;
  const isCut = hidden > 0 || shown.some((line) => widthOf(line) > width);
  const more = isCut ? [[toned("dim", `… ${hidden > 0 ? `${hidden} more, ` : ""}${expandKey} to expand`)]] : [];
  return <Lines lines={[...shown, ...more]} />;
}

/** Most lines start with a name or a label, which stands out from what is said about it. */
function detailLine(line: string): Line {
  const end = line.search(/ \(|: /);
  return end < 0 ? [INDENT, toned("muted", line)] : [INDENT, line.slice(0, end), toned("muted", line.slice(end))];
}

function lookOf({ details: { action, verdict, allowed }, isError }: ResultProps): Omit<StateLook, "word"> {
  if (isError) return VERDICT_LOOKS.fail;
  if (allowed === false) return VERDICT_LOOKS.warn;
  if (action === "doctor") return VERDICT_LOOKS[verdict === "pass" || verdict === "warn" ? verdict : "fail"];
  return TOOL_LOOKS[action === "activate" || action === "status" ? "borrowed" : "on-demand"];
}
