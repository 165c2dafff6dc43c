// Which profile applies when the user has chosen none in the session: the default one, and a model's over it.

import { Type } from "typebox";
import type { Entry } from "../policy/entries.ts";
import type { Scope } from "../policy/pins.ts";
import type { Profile } from "../policy/profile.ts";
import { loosens } from "../policy/read-only.ts";
import { matchesPattern } from "../util/pattern.ts";
import { listed, quoted } from "../util/text.ts";
import type { StoredProfile } from "./profiles.ts";
import { entering, findProfile, mayReplace, plainName, readProfiles } from "./profiles.ts";
import type { Ignored, Options } from "./setting.ts";
import { ignoredMisfit, setting } from "./setting.ts";

type Model = { readonly provider: string; readonly id: string } | undefined;

const PATH = ["tbox", "profile"];

export const DEFAULT_PROFILE = setting("profile", Type.String({ description: "the name of a profile" }), {
  meanwhile: () => "it cannot be applied",
  overruled: (options) => readDefault(options).faults,
});

const STAND_IN_TERMS: Profile = { description: "In place of a profile that cannot be applied", readOnly: true };

/** What a session gets when the user's own profile cannot be applied, as that one may be read-only. */
export const STAND_IN: StoredProfile = {
  name: "read-only",
  source: "built-in",
  definition: STAND_IN_TERMS,
  faults: [],
  isReadOnly: true,
  models: [],
};

export function isStandIn(profile: Pick<StoredProfile, "name" | "definition"> | undefined): boolean {
  return profile?.name === STAND_IN.name && profile.definition?.description === STAND_IN_TERMS.description;
}

export interface Selection {
  readonly profile: StoredProfile | undefined;
  /** What is wrong in the settings. If `profile` is the stand-in, these are the causes. */
  readonly faults: Ignored[];
}

/** The profile of new sessions, and the file that decides it. */
export function readDefault(options: Options): Selection & { readonly scope: Scope } {
  const users = usersDefault(options);
  const name = defaultName(options, "project");
  if (!name || isStandIn(users.profile)) return { ...users, scope: "global" };

  const overruled = (why: string): ReturnType<typeof readDefault> => ({
    profile: users.profile,
    scope: "global",
    faults: [...users.faults, { scope: "project", path: PATH, why: `is ignored: ${why}` }],
  });
  const { all } = readProfiles(options);
  const profile = findProfile(all, name);
  if (!profile && plainName(name) !== "off") return overruled(describeUnknown(all, name));
  if (profile && !profile.definition) return overruled(`the profile ${quoted(name)} is refused. Mend that first.`);
  if (loosens(users.profile?.definition, profile?.definition)) {
    return overruled(
      `your own default, ${users.profile?.name}, is read-only, and a project can only tighten that. ` +
        `/tbox profile ${name} switches for one session.`,
    );
  }
  return { profile, scope: "project", faults: users.faults };
}

/** What `tbox.profile` says in one file. */
export function defaultName(options: Options, scope: Scope): string | undefined {
  return DEFAULT_PROFILE.read(options, scope).value?.trim() || undefined;
}

function usersDefault(options: Options): Selection {
  if (options.doubt) return { profile: STAND_IN, faults: [] };
  const [misfit] = DEFAULT_PROFILE.read(options, "global").misfits;
  // `null` and `false` can only mean that there is none.
  if (misfit?.value) {
    const fault = ignoredMisfit("global", { ...misfit, path: PATH }, "it cannot be applied");
    return { profile: STAND_IN, faults: [fault] };
  }
  const name = defaultName(options, "global") ?? "off";
  if (plainName(name) === "off") return { profile: undefined, faults: [] };

  const { all, own } = readProfiles(options);
  const inForce = findProfile(all, name);
  // A project's broken profile of that name gives way to the user's.
  const profile = inForce?.definition ? inForce : (findProfile(own, name) ?? inForce);
  if (profile?.definition) return { profile, faults: [] };
  const unknown: Ignored = { scope: "global", path: PATH, why: `cannot be applied: ${describeUnknown(all, name)}` };
  return { profile: STAND_IN, faults: profile ? [...profile.faults] : [unknown] };
}

function describeUnknown(all: readonly StoredProfile[], name: string): string {
  return `there is no profile ${quoted(name)}. Name one of: ${listed(all.map((each) => each.name))}.`;
}

export interface ModelSelection extends Selection {
  /** Says that the first profile for this model gives way to a read-only one. Otherwise blank. */
  readonly note: string;
}

/** The first profile for this model that loosens none of those `held`, nor the user's own for that model. */
export function profileFor(
  options: Options,
  model: Model,
  held: readonly Pick<StoredProfile, "name" | "definition">[] = [],
): ModelSelection {
  const { all, own } = readProfiles(options);
  const applies = (profile: StoredProfile): boolean =>
    fitsModel(profile.models, model) &&
    (profile.definition !== undefined || (profile.isReadOnly && profile.source === "global"));
  const users = own.find(applies);
  const candidates = users && !users.definition ? [STAND_IN] : all.filter(applies);
  const obstacleTo = (next: StoredProfile): string | undefined =>
    [...held, users].find((kept) => !mayReplace(kept?.definition, next))?.name;
  const profile = candidates.find((candidate) => candidate.definition && !obstacleTo(candidate));

  const [first] = candidates;
  const obstacle = first && !isStandIn(first) && obstacleTo(first);
  const note = obstacle
    ? `This model's profile, ${first.name}, is not applied, as ${obstacle} is read-only. /tbox profile ${first.name} switches to it.`
    : "";
  return { profile, faults: [...(users?.faults ?? [])], note };
}

export function fitsModel(patterns: readonly string[] | undefined, model: Model): boolean {
  if (!model || !patterns) return false;
  return patterns.some((pattern) => matchesPattern(plainName(pattern), plainName(`${model.provider}/${model.id}`)));
}

/** What a new session on this model starts with. */
export function startingEntries(options: Options, model: Model): Entry[] {
  const { profile } = readDefault(options);
  const forModel = isStandIn(profile) ? undefined : profileFor(options, model, profile && [profile]).profile;
  return [...entering(profile, "default"), ...entering(forModel, "model")];
}
