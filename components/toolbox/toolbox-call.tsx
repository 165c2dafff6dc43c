import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { excerpt } from "../../src/features/toolbox/words.ts";
import { stringsIn } from "../../src/util/json.ts";
import { listed } from "../../src/util/text.ts";
import { type Line, strong, toned, wrapped } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import type { CallProps } from "../common/transcript-props.ts";

const MOST_CHARS = 2_000;

/** A call on one line, and below it the model's reason for wanting what is not read-only. */
export function ToolboxCall({ args, expanded }: CallProps): ReactElement {
  const { width } = useEnvironment();
  const text = (value: unknown): string => (typeof value === "string" ? excerpt(value, MOST_CHARS) : "");
  const names = listed(stringsIn([args.toolsets, args.tools].flat()).map(text), 3);
  const subject = names || (text(args.query) && `“${text(args.query)}”`);
  const terms = [
    text(args.profile),
    typeof args.ttl === "number" ? `ttl ${args.ttl}` : "",
    args.pin === true ? "pin" : "",
  ];
  const call: Line = [
    strong("toolbox", "toolTitle"),
    ...(text(args.action) ? [" ", toned("accent", text(args.action))] : []),
    ...(subject ? [" ", subject] : []),
    ...terms.filter(Boolean).map((term) => toned("muted", ` · ${term}`)),
  ];
  const why = text(args.riskJustification);
  const reason = why === "" ? [] : wrapped(why, expanded ? width : Infinity, { tone: "muted" });
  return <Lines lines={[call, ...reason]} />;
}
