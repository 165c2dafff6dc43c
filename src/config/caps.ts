// A cap is Pi's own `reserveTokens` for one model. Our record of it is in the same file, so one write changes both.
import { Type } from "typebox";
import type { Model } from "../cost/wire.ts";
import { type JsonObject, objectIn } from "../util/json.ts";
import type { Shaped } from "../util/shape.ts";
import { optionsOf, setting } from "./setting.ts";

/** Pi's defaults. */
export const COMPACTION = { reserveTokens: 16_384, keepRecentTokens: 20_000 };

/** The cap that Context and Spend try. */
export const OFFERED_CAP = 150_000;

export const TOKEN_COUNT = Type.Integer({ minimum: 0 });

const RECORD = Type.Object({
  v: Type.Literal(1, { description: "1" }),
  tokens: TOKEN_COUNT,
  wrote: TOKEN_COUNT,
  replaced: Type.Optional(TOKEN_COUNT),
});

/** The cap that was asked for, the `reserveTokens` that we wrote for it, and the user's own that this replaced. */
export type CapRecord = Shaped<typeof RECORD>;

export const CAPS = setting("caps", Type.Record(Type.String(), RECORD), { isGlobal: true });

/** As Pi's `modelOverrides` names a model. */
export function modelKey({ provider, id }: Pick<Model, "provider" | "id">): string {
  return `${provider}/${id}`;
}

export function capRecords(settings: JsonObject): Readonly<Record<string, CapRecord>> {
  return CAPS.read(optionsOf({ global: settings, project: {} }), "global").value ?? {};
}

export function overrideIn(settings: JsonObject, key: string): JsonObject {
  return objectIn(objectIn(objectIn(settings.compaction).modelOverrides)[key]);
}

/** The tokens past which Pi would compact if the model had no cap of ours. */
export function uncappedLimit(settings: JsonObject, model: Model, ownReserve: number | undefined): number {
  const reserve = ownReserve ?? objectIn(settings.compaction).reserveTokens ?? COMPACTION.reserveTokens;
  return model.contextWindow - Number(reserve);
}

/** The tokens past which Pi compacts under these settings, if it is our cap that sets them. */
export function capIn(settings: JsonObject, model: Model): number | undefined {
  const key = modelKey(model);
  const record = capRecords(settings)[key];
  if (!record || record.wrote !== overrideIn(settings, key).reserveTokens) return undefined;
  if (objectIn(settings.compaction).enabled === false) return undefined;
  const limit = model.contextWindow - record.wrote;
  // Where the window has shrunk since, Pi would compact too early, and the feature holds it back.
  return Math.max(limit, Math.min(record.tokens, uncappedLimit(settings, model, record.replaced)));
}
