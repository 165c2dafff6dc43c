import type { ReactElement } from "react";
import type { DefaultsSummary } from "../../src/features/defaults/summary.ts";
import type { Scope } from "../../src/policy/pins.ts";
import { isSkillRule } from "../../src/policy/skills.ts";
import { stateSetBy } from "../../src/policy/tool-rules.ts";
import type { ToolsetState } from "../../src/policy/toolset.ts";
import { type Line, toned, wrapped } from "../common/line.ts";
import { ScrollPanel, useReportWidth } from "../common/scroll-panel.tsx";
import { marked, toolsetLook } from "../common/states.ts";
import { tabulated } from "../common/table.ts";
import { warningLines } from "../common/warnings.ts";

export interface DefaultsProps {
  readonly defaults: DefaultsSummary;
}

const NO_PINS = "No pins. To start new sessions as this one is now, run /tbox profile save <name> --default.";

export function Defaults({ defaults: { files, pins, toolRules, problems } }: DefaultsProps): ReactElement {
  const width = useReportWidth();
  const rows = [
    ...pins.map(({ id, state, scope, overridesGlobal, missing }) => {
      const notes = [overridesGlobal && "(overrides global)", missing && "(missing here)"];
      return cells(id, state, scope, notes.filter(Boolean).join(" "));
    }),
    ...toolRules.map((rule) =>
      cells(rule.pattern, stateSetBy(rule), rule.scope, isSkillRule(rule) ? "(skill rule)" : "(tool rule)"),
    ),
  ];
  const scopes = new Set([...pins, ...toolRules].map(({ scope }) => scope));
  const lines = [
    ...warningLines(problems, width),
    ...tabulated([{}, {}, { grows: true }], rows, width),
    ...[...scopes].sort().flatMap((scope) => wrapped(`${scope}: ${files[scope]}`, width, { tone: "dim" })),
    ...(rows.length + problems.length === 0 ? wrapped(NO_PINS, width, { tone: "muted" }) : []),
  ];
  return <ScrollPanel title="Defaults" lines={lines} />;
}

function cells(name: string, state: ToolsetState, scope: Scope, note: string): Line[] {
  const look = toolsetLook({ state });
  return [
    marked(look, name),
    [toned(look.tone, look.word)],
    [toned("muted", `[${scope}]`), toned("dim", note && ` ${note}`)],
  ];
}
