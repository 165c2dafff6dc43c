import { type TSchema, Type } from "typebox";
import { SCOPES, type Scope } from "../policy/pins.ts";
import { type JsonObject, objectIn } from "../util/json.ts";
import { fieldsOf, type Misfit, type Shaped } from "../util/shape.ts";

/** The `tbox` object of each settings file. An untrusted project's is empty. */
export interface Options extends Readonly<Record<Scope, JsonObject>> {
  /** Why the user's default profile is unknown, if their file may name one that cannot be read. */
  readonly doubt?: string;
}

/** `settings` holds the whole files. */
export function optionsOf(settings: Options): Options {
  return { global: objectIn(settings.global.tbox), project: objectIn(settings.project.tbox), doubt: settings.doubt };
}

/** A value that we cannot use. `why` completes "<key> in <file> …". */
export interface Ignored {
  readonly scope: Scope;
  readonly path: readonly string[];
  readonly why: string;
}

/** What a feature lists in its `settings`, to have each wrong value named. */
export interface DeclaredSetting {
  readonly key: string;
  readonly schema: TSchema;
  readonly holdsStill?: boolean;
  readonly ignored: (options: Options) => Ignored[];
}

interface Terms {
  /** A project has no say in it. */
  readonly isGlobal?: boolean;
  /** It changes what was sent, so another Pi's write counts only from the next start or reload. */
  readonly holdsStill?: boolean;
  /** What follows from a wrong value, if more than that it is ignored. */
  readonly meanwhile?: (misfit: Misfit) => string | undefined;
  /** Values that fit, but that another one overrules. */
  readonly overruled?: (options: Options) => Ignored[];
}

/** One key of the `tbox` object, which a feature owns. */
export interface Setting<Value> extends DeclaredSetting {
  /** What one file says, less what does not fit. */
  readonly read: (options: Options, scope: Scope) => { value: Value | undefined; misfits: Misfit[] };
  /** An edit for `updateSettings`. `undefined` removes the key, and `tbox` if it was the last. */
  readonly set: (value: Value | undefined) => (settings: JsonObject) => JsonObject;
}

export function setting<Schema extends TSchema>(
  key: string,
  schema: Schema,
  terms: Terms = {},
): Setting<Shaped<Schema>> {
  const holder = Type.Object({ [key]: Type.Optional(schema) });
  const read: Setting<Shaped<Schema>>["read"] = (options, scope) => {
    const misfits: Misfit[] = [];
    const fields: JsonObject = fieldsOf(holder, options[scope], misfits);
    return { value: fields[key] as Shaped<Schema> | undefined, misfits };
  };
  const ignoredIn = (options: Options, scope: Scope): Ignored[] => {
    if (terms.isGlobal && scope === "project" && key in options.project) {
      return [{ scope, path: ["tbox", key], why: "is ignored. Move it to the global settings." }];
    }
    return read(options, scope).misfits.map((misfit) =>
      ignoredMisfit(scope, { ...misfit, path: ["tbox", ...misfit.path] }, terms.meanwhile?.(misfit)),
    );
  };
  return {
    key,
    schema,
    holdsStill: terms.holdsStill,
    read,
    ignored: (options) => [
      ...SCOPES.flatMap((scope) => ignoredIn(options, scope)),
      ...(terms.overruled?.(options) ?? []),
    ],
    set: (value) => (settings) => {
      if (value === undefined && objectIn(settings.tbox)[key] === undefined) return settings;
      const tbox = { ...objectIn(settings.tbox), [key]: value };
      return { ...settings, tbox: Object.values(tbox).some((kept) => kept !== undefined) ? tbox : undefined };
    },
  };
}

export function ignoredMisfit(scope: Scope, { path, value, expected, isStray }: Misfit, meanwhile?: string): Ignored {
  const unquoted = typeof value === "string" && /^(true|false|\d+)$/.test(value) && !/list|object/.test(expected);
  const fault = isStray
    ? `is no setting. Use ${expected}.`
    : `must be ${expected}${unquoted ? ", without quotes" : ""}.`;
  return { scope, path, why: `${fault} Until then, ${meanwhile ?? "it is ignored"}.` };
}

/** A settings file, with the values that hold still as `held` has them. */
export function withHeld(file: JsonObject, held: JsonObject, declared: readonly DeclaredSetting[]): JsonObject {
  const moved = declared.filter(
    ({ key, holdsStill }) => holdsStill && objectIn(file.tbox)[key] !== objectIn(held.tbox)[key],
  );
  const values = Object.fromEntries(moved.map(({ key }) => [key, objectIn(held.tbox)[key]]));
  return moved.length > 0 ? { ...file, tbox: { ...objectIn(file.tbox), ...values } } : file;
}
