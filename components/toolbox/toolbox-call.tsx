import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { useSnapshot } from "../../hooks/use-selector.ts";
import { toolsCalled } from "../../src/features/toolbox/names.ts";
import { stringsIn } from "../../src/util/json.ts";
import { excerpt, listed } from "../../src/util/text.ts";
import { type Line, strong, toned, wrapped } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import type { CallProps } from "../common/transcript-props.ts";
import { calledIn } from "./called-in.ts";

const MOST_CHARS = 2_000;

/** A call on one line, and below it the model's reason for wanting what is not read-only. */
export function ToolboxCall({ args, expanded }: CallProps): ReactElement {
  const { width } = useEnvironment();
  const { catalog } = useSnapshot();
  const text = (value: unknown): string => (typeof value === "string" ? excerpt(value, MOST_CHARS) : "");
  const why = text(args.riskJustification);
  const reason = why === "" ? [] : wrapped(why, expanded ? width : Infinity, { tone: "muted" });
  const target = calledIn(args);
  if (target) {
    const [tool, rival] = toolsCalled(catalog, target.tool);
    const given = Object.keys(target.args).length > 0 ? JSON.stringify(target.args) : "";
    const head = [strong(text(tool && !rival ? tool.name : target.tool), "toolTitle"), toned("dim", " on demand")];
    const lines = expanded
      ? [head, ...wrapped(given, width, { tone: "accent" })]
      : [[...head, toned("accent", ` ${text(given)}`)]];
    return <Lines lines={[...lines, ...reason]} />;
  }

  const names = listed(stringsIn([args.toolsets, args.tools, args.tool].flat()).map(text), 3);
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
  return <Lines lines={[call, ...reason]} />;
}
