import { Type } from "typebox";
import type { Entry, EntryData } from "../policy/entries.ts";
import { ENTRY, ownEntry, PROFILE } from "../policy/entries.ts";
import type { Scope } from "../policy/pins.ts";
import type { Profile } from "../policy/profile.ts";
import { loosens, tightened } from "../policy/read-only.ts";
import type { JsonObject } from "../util/json.ts";
import { isObject, objectIn, stringsIn } from "../util/json.ts";
import type { Misfit } from "../util/shape.ts";
import { fieldsOf } from "../util/shape.ts";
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
  /** These two say what it asks for, even if it is refused. */
  readonly isReadOnly: boolean;
  readonly models: readonly string[];
  /** It is a project's, and has the name of a read-only profile of the user's, whose limits it keeps. */
  readonly isBound?: true;
}

export interface Profiles {
  /** A project's first, then the user's, then the built-in ones, each in the order written. */
  readonly all: readonly StoredProfile[];
  /** The same, as if there were no project. */
  readonly own: readonly StoredProfile[];
}

const HOLDER = Type.Record(Type.String(), Type.Unknown(), {
  description: 'an object, { "<name>": { "toolsets": … } }',
});
export const PROFILES = setting("profiles", HOLDER, {
  overruled: (options) => [...storedIn(options, "global"), ...projectProfiles(options)].flatMap(({ faults }) => faults),
});

export function readProfiles(options: Options): Profiles {
  const own = ownProfiles(options);
  const shadowing = projectProfiles(options).filter(
    ({ name, definition }) => definition || !findProfile(own, name)?.isReadOnly,
  );
  return { all: firstOfEachName([...shadowing, ...own]), own };
}

export function findProfile(profiles: readonly StoredProfile[], name: string): StoredProfile | undefined {
  return profiles.find((profile) => plainName(profile.name) === plainName(name));
}

/** Whether `next` may take the place of `held` unasked. Only the user's own file may add exceptions to read-only. */
export function mayReplace(held: Profile | undefined, next: StoredProfile): boolean {
  return !loosens(held, next.definition) || (next.source === "global" && next.isReadOnly);
}

/** Names that differ in letter case or stray spaces are one name. */
export function plainName(name: string): string {
  return name.trim().normalize().toLowerCase();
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

function ownProfiles(options: Options): StoredProfile[] {
  const builtIn = Object.entries(BUILT_IN).map(
    ([name, definition]): StoredProfile => ({
      name,
      source: "built-in",
      definition,
      faults: [],
      ...askedBy(definition),
    }),
  );
  return firstOfEachName([...storedIn(options, "global"), ...builtIn]);
}

function firstOfEachName(profiles: readonly StoredProfile[]): StoredProfile[] {
  return [...Map.groupBy(profiles, ({ name }) => plainName(name)).values()].flatMap(([first]) => first ?? []);
}

function projectProfiles(options: Options): StoredProfile[] {
  const own = ownProfiles(options);
  return storedIn(options, "project").map((profile) => {
    const users = findProfile(own, profile.name);
    return users?.isReadOnly ? boundBy(users, profile) : profile;
  });
}

/** What is left of a project's profile that has the name of a read-only one of the user's. */
function boundBy(users: StoredProfile, projects: StoredProfile): StoredProfile {
  if (!users.definition || !projects.definition) return { ...projects, definition: undefined };
  const isLooser = loosens(users.definition, projects.definition);
  const terms = isLooser ? tightened(users.definition, projects.definition) : projects.definition;
  const models = [...new Set([...users.models, ...projects.models])];
  const fault: Ignored = {
    scope: "project",
    path: ["tbox", "profiles", projects.name],
    why: `can only switch more off, as your own ${users.name} is read-only. Rename it to use the rest.`,
  };
  return {
    name: users.name,
    source: "project",
    definition: models.length > 0 ? { ...terms, models } : terms,
    faults: isLooser ? [fault] : [],
    isReadOnly: true,
    models,
    isBound: true,
  };
}

/** Read loosely, as the slip that has a profile refused may be in these very keys. */
function askedBy(written: JsonObject): Pick<StoredProfile, "isReadOnly" | "models"> {
  const under = (key: RegExp): unknown[] =>
    Object.keys(written).flatMap((name) => (key.test(name) ? written[name] : []));
  return { isReadOnly: under(/read.?only/i).some(Boolean), models: stringsIn(under(/model/i)) };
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
    if (JSON.stringify([definition.toolsets, definition.tools, definition.skills]).includes("\uFFFD"))
      faults.push({
        scope,
        path,
        why: "is refused: a name in it has a character in another encoding. Save the file as UTF-8.",
      });
    const usable = faults.length === 0 ? definition : undefined;
    return { name: name.trim(), source: scope, definition: usable, faults, ...askedBy(objectIn(value)) };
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
  return { ...profile, toolsets: tidy(profile.toolsets), tools: tidy(profile.tools), skills: tidy(profile.skills) };
}
