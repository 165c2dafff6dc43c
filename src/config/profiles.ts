import { Type } from "typebox";
import type { Entry, EntryData } from "../policy/entries.ts";
import { ENTRY, ownEntry, PROFILE } from "../policy/entries.ts";
import type { Scope } from "../policy/pins.ts";
import { SCOPES } from "../policy/pins.ts";
import type { Profile } from "../policy/profile.ts";
import type { JsonObject } from "../util/json.ts";
import { isObject, objectIn } from "../util/json.ts";
import { matchesPattern } from "../util/pattern.ts";
import type { Misfit } from "../util/shape.ts";
import { fieldsOf } from "../util/shape.ts";
import { listed, quoted } from "../util/text.ts";
import type { Ignored, Options } from "./setting.ts";
import { ignoredMisfit, setting } from "./setting.ts";

/** Words of `/tbox profile`. */
export const RESERVED_NAMES = ["off", "save", "remove"];

const BUILT_IN: Readonly<Record<string, Profile>> = {
  lean: { description: "Everything on demand", toolsets: { "*": "auto" } },
  review: { description: "Read, and change nothing", readOnly: true },
};

export interface StoredProfile {
  readonly name: string;
  readonly source: Scope | "built-in";
  /** Undefined if anything in it is wrong: half of a review would be worse than none. */
  readonly definition: Profile | undefined;
  readonly faults: readonly Ignored[];
}

export interface Profiles {
  /** A project's first, then the user's, then the built-in ones, each in the order written. */
  readonly all: readonly StoredProfile[];
  /** What `tbox.profile` names, and in which file. */
  readonly byDefault: { readonly name: string; readonly scope: Scope } | undefined;
}

const HOLDER = Type.Record(Type.String(), Type.Unknown(), {
  description: 'an object, { "<name>": { "toolsets": … } }',
});
export const PROFILES = setting("profiles", HOLDER, {
  overruled: (options) => SCOPES.flatMap((scope) => storedIn(options, scope).flatMap(({ faults }) => faults)),
});
export const DEFAULT_PROFILE = setting("profile", Type.String({ description: "the name of a profile" }), {
  overruled: unknownDefault,
});

export function readProfiles(options: Options): Profiles {
  const builtIn = Object.entries(BUILT_IN).map(
    ([name, definition]): StoredProfile => ({ name, source: "built-in", definition, faults: [] }),
  );
  const stored = [...storedIn(options, "project"), ...storedIn(options, "global"), ...builtIn];
  const all = [...Map.groupBy(stored, ({ name }) => plainName(name)).values()].flatMap(([first]) => first ?? []);
  const [byDefault] = SCOPES.toReversed().flatMap((scope) => {
    const name = DEFAULT_PROFILE.read(options, scope).value?.trim();
    return name ? { name, scope } : [];
  });
  return { all, byDefault };
}

export function findProfile({ all }: Profiles, name: string): StoredProfile | undefined {
  return all.find((profile) => plainName(profile.name) === plainName(name));
}

/** Names that differ in letter case or stray spaces are one name. */
export function plainName(name: string): string {
  return name.trim().normalize().toLowerCase();
}

/** The first profile whose `models` has a pattern for this one. */
export function profileFor(
  { all }: Profiles,
  model: { provider: string; id: string } | undefined,
): StoredProfile | undefined {
  const fits = (pattern: string): boolean =>
    matchesPattern(plainName(pattern), plainName(`${model?.provider}/${model?.id}`));
  return model && all.find(({ definition }) => definition?.models?.some(fits));
}

/** None for a profile that is missing or refused. */
export function entering(
  profile: StoredProfile | undefined,
  cause: NonNullable<EntryData<typeof ENTRY.profile>["cause"]>,
): Entry[] {
  return profile?.definition
    ? [ownEntry(ENTRY.profile, { name: profile.name, definition: profile.definition, cause })]
    : [];
}

/** What a new session on this model starts with. */
export function startingEntries(profiles: Profiles, model: Parameters<typeof profileFor>[1]): Entry[] {
  const byDefault = profiles.byDefault && findProfile(profiles, profiles.byDefault.name);
  return [...entering(byDefault, "default"), ...entering(profileFor(profiles, model), "model")];
}

function storedIn(options: Options, scope: Scope): StoredProfile[] {
  const written = Object.entries(objectIn(options[scope].profiles));
  const bearers = Map.groupBy(written, ([name]) => plainName(name));
  return written.map(([name, value]) => {
    const misfits: Misfit[] = isObject(value) ? [] : [{ path: [], value, expected: "an object" }];
    const definition = fieldsOf(PROFILE, tidied(objectIn(value)), misfits);
    const path = ["tbox", "profiles", name];
    const faults = misfits.map((misfit) =>
      ignoredMisfit(scope, { ...misfit, path: [...path, ...misfit.path] }, "that profile is refused"),
    );
    if (RESERVED_NAMES.includes(plainName(name)) || name.trim() === "")
      faults.push({ scope, path, why: "is refused: that cannot name a profile. Rename it." });
    if ((bearers.get(plainName(name))?.length ?? 0) > 1)
      faults.push({
        scope,
        path,
        why: "is refused: another profile there has the same name but for case or spaces. Rename one.",
      });
    if (JSON.stringify([definition.toolsets, definition.tools]).includes("\uFFFD"))
      faults.push({
        scope,
        path,
        why: "is refused: a name in it has a character in another encoding. Save the file as UTF-8.",
      });
    return { name: name.trim(), source: scope, definition: faults.length === 0 ? definition : undefined, faults };
  });
}

function tidied(profile: JsonObject): JsonObject {
  const tidy = (states: unknown): unknown =>
    isObject(states)
      ? Object.fromEntries(
          Object.entries(states).map(([key, state]) => [
            key.trim(),
            typeof state === "string" ? plainName(state) : state,
          ]),
        )
      : states;
  return { ...profile, toolsets: tidy(profile.toolsets), tools: tidy(profile.tools) };
}

function unknownDefault(options: Options): Ignored[] {
  const profiles = readProfiles(options);
  const { name = "off", scope = "global" } = profiles.byDefault ?? {};
  if (plainName(name) === "off" || findProfile(profiles, name)) return [];
  const why = `is ignored: there is no profile ${quoted(name)}. Name one of: ${listed(profiles.all.map((each) => each.name))}.`;
  return [{ scope, path: ["tbox", "profile"], why }];
}
