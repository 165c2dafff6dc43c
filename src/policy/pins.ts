import { Type } from "typebox";
import type { JsonObject } from "../util/json.ts";
import { fieldsOf } from "../util/shape.ts";
import { CHOICE, TOOL_RULE } from "./entries.ts";
import type { Choice } from "./ledger.ts";
import { type ToolRule, trimmed } from "./tool-rules.ts";

export const SCOPES = ["global", "project"] as const;
export type Scope = (typeof SCOPES)[number];

/** What one settings file says about tools. */
export interface PinTier {
  readonly path: string;
  /** By `persistKey`. */
  readonly choices: ReadonlyMap<string, Choice>;
  readonly rules: readonly ToolRule[];
}

export type Pins = Readonly<Record<Scope, PinTier>>;

const PIN = Type.Object(CHOICE.properties, { description: '{ "enabled": true } or { "enabled": false }' });
const A_RULE = '{ "pattern": "…", "enabled": false }';

/** Their keys in the `tbox` object. */
export const OWN_PINS = Type.Object({
  onDemand: Type.Array(Type.String(), { description: "a list of keys of toolsetDefaults" }),
  toolRules: Type.Array(Type.Object(TOOL_RULE.properties, { description: `an object, ${A_RULE}` }), {
    description: `a list, [${A_RULE}]`,
  }),
});

export const PINS = Type.Partial(
  Type.Object({
    toolsetDefaults: Type.Record(Type.String(), PIN),
    tbox: Type.Partial(OWN_PINS),
  }),
);

export function pinsIn(settings: JsonObject, path: string): PinTier {
  const { toolsetDefaults = {}, tbox } = fieldsOf(PINS, settings);
  const onDemand = new Set(tbox?.onDemand);
  const choices = new Map<string, Choice>();
  for (const [key, { enabled, ...terms }] of Object.entries(toolsetDefaults)) {
    choices.set(key, { state: !enabled ? "off" : onDemand.has(key) ? "auto" : "on", ...terms });
  }
  return { path, choices, rules: trimmed(tbox?.toolRules) };
}
