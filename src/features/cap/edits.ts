// What `cap` and `cap off` do to the global settings.
import { CAPS, type CapRecord, capRecords, modelKey, overrideIn } from "../../config/caps.ts";
import type { Model } from "../../cost/wire.ts";
import { type JsonObject, objectIn } from "../../util/json.ts";

/** The model's `reserveTokens` as the user set it: the one that our cap replaced, unless they have changed it since. */
export function usersReserve(settings: JsonObject, key: string): number | undefined {
  const record = capRecords(settings)[key];
  const { reserveTokens } = overrideIn(settings, key);
  if (record && record.wrote === reserveTokens) return record.replaced;
  return typeof reserveTokens === "number" ? reserveTokens : undefined;
}

export function withCap(settings: JsonObject, model: Model, tokens: number): JsonObject {
  const key = modelKey(model);
  const wrote = model.contextWindow - tokens;
  const record: CapRecord = { v: 1, tokens, wrote, replaced: usersReserve(settings, key) };
  return withRecord(withReserve(settings, key, wrote), key, record);
}

export function withoutCap(settings: JsonObject, key: string): JsonObject {
  const record = capRecords(settings)[key];
  if (!record) return settings;
  const isOurs = record.wrote === overrideIn(settings, key).reserveTokens;
  return withRecord(isOurs ? withReserve(settings, key, record.replaced) : settings, key, undefined);
}

function withReserve(settings: JsonObject, key: string, tokens: number | undefined): JsonObject {
  return withValue(settings, ["compaction", "modelOverrides", key, "reserveTokens"], tokens) ?? {};
}

function withRecord(settings: JsonObject, key: string, record: CapRecord | undefined): JsonObject {
  return withValue(settings, ["tbox", CAPS.key, key], record) ?? {};
}

/** `undefined` removes the value, and each object that is empty without it. */
function withValue(holder: unknown, [key = "", ...rest]: readonly string[], value: unknown): JsonObject | undefined {
  const inner = rest.length > 0 ? withValue(objectIn(holder)[key], rest, value) : value;
  const changed = { ...objectIn(holder), [key]: inner };
  return Object.values(changed).some((kept) => kept !== undefined) ? changed : undefined;
}
