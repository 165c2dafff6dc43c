import type { ReactElement } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { useSnapshot } from "../../../hooks/use-selector.ts";
import type { Explanation } from "../../../src/features/toolsets/explanation.ts";
import { withShortNames } from "../../../src/policy/names.ts";
import { SKILL_PREFIX } from "../../../src/policy/skills.ts";
import { listed, plural } from "../../../src/util/text.ts";
import { type Field, fieldLines } from "../../common/fields.ts";
import { strong, toned } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { TOOL_LOOKS, toolsetLook } from "../../common/states.ts";
import { warningLines } from "../../common/warnings.ts";

export interface WhyProps {
  readonly explanation: Explanation;
}

export function Why({ explanation }: WhyProps): ReactElement {
  const { width } = useEnvironment();
  const { kind, name, toolset, decidedBy, overrides, untrusted, exceptions, command, warnings } = explanation;
  const { calls, advice } = explanation;
  const { catalog } = useSnapshot();
  const short = (text: string): string => withShortNames(catalog, text);
  const shown = shownState(explanation);
  const look = shown === "on" || shown === "auto" ? toolsetLook({ state: shown }) : TOOL_LOOKS[shown];
  const fields: Field[] = [
    ["Toolset", kind === "tool" ? short(toolset ?? "") : ""],
    ["Because", decidedBy.text],
    ...overrides.map(({ text }, index): Field => [index === 0 ? "Overrides" : "", text]),
    ...untrusted.map(({ text }, index): Field => [index === 0 ? "Untrusted" : "", text]),
    ["Except", listed(exceptions.map((tool) => `${tool.name} (${TOOL_LOOKS[tool.state].word})`))],
    ["Last request", describeLastRequest(explanation)],
    ["Used", calls > 0 ? `${plural(calls, kind === "skill" ? "time" : "call")} in this session` : ""],
    ...advice.map((text): Field => ["Note", text]),
    [
      "To change",
      command ? short(command) : kind === "skill" ? "edit its file" : "only its own extension can wake it",
      { tone: command ? "accent" : undefined },
    ],
  ];
  const headline = [
    toned(look.tone, look.glyph),
    " ",
    strong(kind === "skill" ? SKILL_PREFIX + name : short(name)),
    ": ",
    toned(look.tone, look.word),
  ];
  return <Lines lines={[headline, ...fieldLines(fields, width), ...warningLines(warnings, width)]} />;
}

/** The state that the screen shows for it. */
function shownState({ kind, state, decidedBy }: Explanation): Explanation["state"] {
  if (kind === "toolset" && (decidedBy.state === "off" || decidedBy.rule === "tool-rule")) return decidedBy.state;
  return state === "dormant" && decidedBy.rule === "built-in" ? "off" : state;
}

function describeLastRequest({ kind, lastRequest }: Explanation): string {
  if (!lastRequest) return "none has been sent yet";
  if (kind === "skill") return lastRequest.held ? "described it" : "did not describe it";
  if (kind === "tool") return lastRequest.held ? "held it" : "did not hold it";
  return lastRequest.held ? `held ${plural(lastRequest.tools.length, "tool")} of it` : "held none of its tools";
}
