import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type TObject, Type } from "typebox";
import { OWN_PINS, PINS, pinsIn, SCOPES, type Scope } from "../policy/pins.ts";
import { type JsonObject, objectIn, stringsIn } from "../util/json.ts";
import { fieldsOf, type Misfit } from "../util/shape.ts";
import { keyPath } from "../util/text.ts";
import { type DeclaredSetting, type Ignored, ignoredMisfit, optionsOf } from "./setting.ts";
import { type ConfigFiles, configPath } from "./settings.ts";

export const CHILD_POLICY = Type.Object({
  childPolicy: Type.Optional(Type.Enum(["defer", "settings"], { description: '"defer" or "settings"' })),
});

export const PROTOCOL = Type.Object({
  piToolMasking: Type.Optional(Type.Object(CHILD_POLICY.properties, { additionalProperties: false })),
});
const ROOTS = [...Object.keys(PINS.properties), ...Object.keys(PROTOCOL.properties)];

/** What we read of a server. Pi checks the rest. */
const SERVER = Type.Object({
  enabled: Type.Boolean(),
  exposure: Type.String(),
  toolExposure: Type.Record(Type.String(), Type.String()),
});
const SERVERS = Type.Object({ mcpServers: Type.Optional(Type.Record(Type.String(), Type.Partial(SERVER))) });

/** A sentence for each value in the settings that is meant for us, and that we cannot use. */
export function ignoredSettings(
  ctx: ExtensionContext,
  files: ConfigFiles,
  declared: readonly DeclaredSetting[],
): string[] {
  const keys = [...Object.keys(OWN_PINS.properties), ...declared.map(({ key }) => key)];
  const anyValue = Object.fromEntries(keys.map((key) => [key, Type.Optional(Type.Unknown())]));
  const known = Type.Object({ tbox: Type.Optional(Type.Object(anyValue, { additionalProperties: false })) });
  const ignored = SCOPES.flatMap((scope) => [
    ...[PROTOCOL, known].flatMap((schema) => misfitsIn(schema, files, scope)),
    ...misplaced(files[scope], scope, keys),
  ]);
  const all = [...ignored, ...declared.flatMap((setting) => setting.ignored(optionsOf(files)))];
  return [...new Set([...ignoredPins(ctx, files), ...all.map((each) => describeIgnored(ctx, each))])];
}

export function ignoredPins(ctx: ExtensionContext, files: ConfigFiles): string[] {
  const ignored = SCOPES.flatMap((scope) => [...misfitsIn(PINS, files, scope), ...idlePins(files[scope], scope)]);
  return ignored.map((each) => describeIgnored(ctx, each));
}

export function ignoredServers(ctx: ExtensionContext, files: ConfigFiles): string[] {
  const ignored = SCOPES.flatMap((scope) => misfitsIn(SERVERS, files, scope));
  return [...files.problems, ...ignored.map((each) => describeIgnored(ctx, each, "mcp.json"))];
}

/** Quotes nothing from the file, as nobody has vouched for it. */
export function ignoredForDistrust(ctx: ExtensionContext, settings: JsonObject): string[] {
  const keys = ROOTS.filter((key) => key in settings);
  const subject = `${keys.join(", ")} in ${configPath(ctx, "project")} ${keys.length > 1 ? "are" : "is"}`;
  const remedy = "Run /trust and start Pi again, or pass --approve.";
  return keys.length > 0 ? [`${subject} ignored: the project is not trusted. ${remedy}`] : [];
}

function misfitsIn(schema: TObject, files: ConfigFiles, scope: Scope): Ignored[] {
  const misfits: Misfit[] = [];
  fieldsOf(schema, files[scope], misfits);
  return misfits.map((misfit) => ignoredMisfit(scope, misfit));
}

/** The top level is Pi's and other extensions' too, so only a near miss of a name of ours counts. */
function misplaced(settings: JsonObject, scope: Scope, own: readonly string[]): Ignored[] {
  const places = [...ROOTS.map((key) => [key]), ...own.map((key) => ["tbox", key]), ["piToolMasking", "childPolicy"]];
  return Object.keys(settings).flatMap((key) => {
    const meant = places.find((place) => place.join(".").toLowerCase() === key.trim().toLowerCase());
    if (!meant || ROOTS.includes(key)) return [];
    return { scope, path: [key], why: `is ignored. Write it as "${meant.join('": { "')}": …${meant[1] ? " }" : ""}.` };
  });
}

/** Well-formed, but of no effect. */
function idlePins(settings: JsonObject, scope: Scope): Ignored[] {
  const { choices, rules } = pinsIn(settings, "");
  const unpinned = stringsIn(objectIn(settings.tbox).onDemand).filter((key) => !choices.has(key));
  const garbled = (name: string): boolean => name.includes("\uFFFD");
  const encoding = "has a character in another encoding, and matches nothing. Save the file as UTF-8.";
  const noPin = "is ignored: toolsetDefaults in that file has no such pin. Add one, or remove this.";
  return [
    ...unpinned.map((key) => ({ scope, path: ["tbox", "onDemand", key], why: noPin })),
    ...[...choices.keys()].filter(garbled).map((key) => ({ scope, path: ["toolsetDefaults", key], why: encoding })),
    ...rules.flatMap(({ pattern }) =>
      garbled(pattern) ? { scope, path: ["tbox", "toolRules", pattern], why: encoding } : [],
    ),
  ];
}

export function describeIgnored(ctx: ExtensionContext, { scope, path, why }: Ignored, file?: string): string {
  return `${keyPath(path)} in ${configPath(ctx, scope, file)} ${why}`;
}
