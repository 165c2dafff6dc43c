import { type TSchema, Type } from "typebox";
import type { Scope } from "../policy/pins.ts";
import { type JsonObject, objectIn } from "../util/json.ts";
import { fieldsOf, type Misfit, type Shaped } from "../util/shape.ts";
import { quoted } from "../util/text.ts";

/** The `tbox` object of each settings file. An untrusted project's is empty. */
export type Options = Readonly<Record<Scope, JsonObject>>;

/** One key of the `tbox` object, which a feature owns. */
export interface Setting<Value> {
  /** What one file says, less what does not fit. */
  readonly read: (options: Options, scope: Scope) => { value: Value | undefined; misfits: Misfit[] };
  /** An edit for `updateSettings`. `undefined` removes the key, and `tbox` if it was the last. */
  readonly set: (value: Value | undefined) => (settings: JsonObject) => JsonObject;
}

export function setting<Schema extends TSchema>(key: string, schema: Schema): Setting<Shaped<Schema>> {
  const holder = Type.Object({ [key]: Type.Optional(schema) });
  return {
    read(options, scope) {
      const misfits: Misfit[] = [];
      const fields: JsonObject = fieldsOf(holder, options[scope], misfits);
      return { value: fields[key] as Shaped<Schema> | undefined, misfits };
    },
    set: (value) => (settings) => {
      if (value === undefined && objectIn(settings.tbox)[key] === undefined) return settings;
      const tbox = { ...objectIn(settings.tbox), [key]: value };
      return { ...settings, tbox: Object.values(tbox).some((kept) => kept !== undefined) ? tbox : undefined };
    },
  };
}

export function describeMisfit({ path, expected, isStray }: Misfit, scope: Scope): string {
  const place = `tbox.${path.slice(0, isStray ? -1 : undefined).join(".")} in the ${scope} settings`;
  return isStray
    ? `${place} has no key ${quoted(path.at(-1) ?? "")}. Use ${expected}.`
    : `${place} must be ${expected}.`;
}
