import { Type } from "typebox";
import type { JsonObject } from "../util/json.ts";
import { fieldsOf, NAMES } from "../util/shape.ts";
import { CHOICE, TOOL_RULE } from "./entries.ts";
import type { Choice } from "./ledger.ts";
import { type ToolRule, trimmed } from "./tool-rules.ts";

export type Scope = "global" | "project";

/** What one settings file says about tools. */
export interface PinTier {
  readonly path: string;
  /** By `persistKey`. */
  readonly choices: ReadonlyMap<string, Choice>;
  readonly rules: readonly ToolRule[];
}

export type Pins = Readonly<Record<Scope, PinTier>>;

export const PINS = Type.Partial(
  Type.Object({
    toolsetDefaults: Type.Record(Type.String(), CHOICE),
    tbox: Type.Partial(Type.Object({ onDemand: NAMES, toolRules: Type.Array(TOOL_RULE) })),
  }),
);

export function pinsIn(settings: JsonObject, path: string): PinTier {
  const { toolsetDefaults = {}, tbox } = fieldsOf(PINS, settings);
  const onDemand = new Set(tbox?.onDemand);
  const choices = new Map<string, Choice>();
  for (const [key, { enabled }] of Object.entries(toolsetDefaults)) {
    choices.set(key, { state: !enabled ? "off" : onDemand.has(key) ? "auto" : "on" });
  }
  return { path, choices, rules: trimmed(tbox?.toolRules) };
}
