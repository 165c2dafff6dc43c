import type { Scope } from "../../policy/pins.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { type JsonObject, objectIn } from "../../util/json.ts";

const KEY = "toolDiscipline";
const SCOPES = ["project", "global"] as const;

export interface Setting {
  readonly enabled: boolean;
  readonly source: Scope | "default";
}

export function settingOf({ options }: Snapshot): Setting {
  const source = SCOPES.find((scope) => typeof options[scope][KEY] === "boolean");
  return { enabled: source !== undefined && options[source][KEY] === true, source: source ?? "default" };
}

export function settingProblems({ options }: Snapshot): string[] {
  return SCOPES.filter((scope) => !["boolean", "undefined"].includes(typeof options[scope][KEY])).map(
    (scope) => `tbox.${KEY} in the ${scope} settings is ignored. Set it to true or false, without quotes.`,
  );
}

/** Off is the default, so it leaves the file as it was before on. */
export function withSetting(settings: JsonObject, enabled: boolean): JsonObject {
  if (enabled) return { ...settings, tbox: { ...objectIn(settings.tbox), [KEY]: true } };
  const { tbox, ...others } = settings;
  const { [KEY]: saved, ...options } = objectIn(tbox);
  if (saved === undefined) return settings;
  return Object.keys(options).length > 0 ? { ...settings, tbox: options } : others;
}
