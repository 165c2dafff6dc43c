import { type Static, type TUnsafe, Type } from "typebox";
import { objectIn } from "../../util/json.ts";

const ACTIONS = ["search", "recommend", "explain", "plan", "activate", "deactivate", "status", "doctor"] as const;

/** Sent with every request while something is on demand, so no field has a description: refusals teach the rest. */
export const PARAMETERS = Type.Object({
  action: oneOf(ACTIONS),
  query: Type.Optional(Type.String()),
  tools: Type.Optional(Type.Array(Type.String())),
  toolsets: Type.Optional(Type.Array(Type.String())),
  profile: Type.Optional(oneOf(["read", "all"] as const)),
  ttl: Type.Optional(Type.Integer()),
  pin: Type.Optional(Type.Boolean()),
  riskAcknowledged: Type.Optional(Type.Boolean()),
  riskJustification: Type.Optional(Type.String()),
});

export type Call = Static<typeof PARAMETERS>;

/** Models write null or "" for a field that they leave out, and a list as one string. Pi validates the rest. */
export function tidyCall(raw: unknown): Call {
  const given = Object.entries(objectIn(raw)).filter(([, value]) => value !== null && value !== "");
  const tidy = given.map(([key, value]) => {
    if ((key !== "tools" && key !== "toolsets") || typeof value !== "string") return [key, value];
    return [key, value.split(/[,"[\]]/).filter((name) => name.trim() !== "")];
  });
  return Object.fromEntries(tidy);
}

/** A plain `enum`: not every provider takes the `anyOf` that a union of literals becomes. */
function oneOf<Value extends string>(values: readonly Value[]): TUnsafe<Value> {
  return Type.Unsafe<Value>({ type: "string", enum: values });
}
