import { type JsonObject, objectIn, stringsIn } from "../util/json.ts";
import type { Choice } from "./ledger.ts";
import { rulesIn, type ToolRule } from "./tool-rules.ts";

export type Scope = "global" | "project";

/** What one settings file says about tools. */
export interface PinTier {
  readonly path: string;
  /** By `persistKey`. */
  readonly choices: ReadonlyMap<string, Choice>;
  readonly rules: readonly ToolRule[];
}

export type Pins = Readonly<Record<Scope, PinTier>>;

export function pinsIn(settings: JsonObject, path: string): PinTier {
  const own = objectIn(settings.tbox);
  const onDemand = new Set(stringsIn(own.onDemand));
  const choices = new Map<string, Choice>();
  for (const [key, pin] of Object.entries(objectIn(settings.toolsetDefaults))) {
    const { enabled } = objectIn(pin);
    if (enabled === false) choices.set(key, { state: "off" });
    else if (enabled === true) choices.set(key, { state: onDemand.has(key) ? "auto" : "on" });
  }
  return { path, choices, rules: rulesIn(own.toolRules) };
}
