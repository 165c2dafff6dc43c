import { type Static, type TUnsafe, Type } from "typebox";
import type { JsonObject } from "../../util/json.ts";

export const ACTIONS = [
  "call",
  "search",
  "recommend",
  "explain",
  "plan",
  "activate",
  "deactivate",
  "status",
  "doctor",
] as const;

/** Sent with every request while something is on demand, so no field has a description: refusals teach the rest. */
export const PARAMETERS = Type.Object({
  action: oneOf(ACTIONS),
  tool: Type.Optional(Type.String()),
  arguments: Type.Optional(Type.Unsafe<JsonObject>({ type: "object", additionalProperties: true })),
  query: Type.Optional(Type.String()),
  tools: Type.Optional(Type.Array(Type.String())),
  toolsets: Type.Optional(Type.Array(Type.String())),
  profile: Type.Optional(oneOf(["read", "all"] as const)),
  ttl: Type.Optional(Type.Integer()),
  pin: Type.Optional(Type.Boolean()),
  riskAcknowledged: Type.Optional(Type.Boolean()),
  riskJustification: Type.Optional(Type.String()),
});

/** `unreadable` holds `arguments` that are no object, so that the answer can be the tool's signature. */
export type Call = Static<typeof PARAMETERS> & { readonly unreadable?: string };

/** A plain `enum`: not every provider takes the `anyOf` that a union of literals becomes. */
function oneOf<Value extends string>(values: readonly Value[]): TUnsafe<Value> {
  return Type.Unsafe<Value>({ type: "string", enum: values });
}
