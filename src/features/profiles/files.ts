import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Flag, Invocation } from "../../commands/command.ts";
import { trustNote } from "../../commands/trust-note.ts";
import { describeIgnored } from "../../config/ignored.ts";
import type { StoredProfile } from "../../config/profiles.ts";
import { entering, findProfile, PROFILES, plainName, RESERVED_NAMES, readProfiles } from "../../config/profiles.ts";
import { configPath } from "../../config/settings.ts";
import { DEFAULT_PROFILE, defaultName, isStandIn, readDefault } from "../../config/starting-profile.ts";
import { LIMITS } from "../../policy/limits.ts";
import type { Scope } from "../../policy/pins.ts";
import { SCOPES } from "../../policy/pins.ts";
import type { JsonObject } from "../../util/json.ts";
import { isObject, objectIn } from "../../util/json.ts";
import { Refusal } from "../../util/refusal.ts";
import { excerpt, isLongerThan, listed, quoted } from "../../util/text.ts";
import type { NamedCall, Needs } from "../feature.ts";
import { blanketState } from "./blanket.ts";
import { captureProfile, captureSwitches } from "./capture.ts";
import { describeContents, describeLeftOut, describeOthers } from "./contents.ts";
import { usableProfile } from "./switch.ts";

type Uses = Needs<"store" | "refresh" | "commit" | "updateSettings" | "rereadSettings" | "awaitServers">;

/** The global profile that holds the states which the user keeps from the screen. */
export const KEPT = "kept";

export const PROJECT_FLAG: Flag = { name: "project", summary: "In the project's settings, to share with a team" };

export const DEFAULT_FLAG: Flag = { name: "default", summary: "Also for new sessions" };

export async function save(
  session: Uses,
  { ctx, reply, line }: NamedCall,
  typed: string,
  scope: Scope,
  isDefault: boolean,
): Promise<void> {
  const name = typed.trim().normalize();
  if (
    RESERVED_NAMES.includes(plainName(name)) ||
    !/^[^\s"'`\p{C}+-][^\s"'`\p{C}]*$/u.test(name) ||
    isLongerThan(name, LIMITS.groupNameChars)
  ) {
    throw new Refusal(
      `A profile cannot be named ${quoted(name)}. Use one word of at most ${LIMITS.groupNameChars} characters, other than ${listed(RESERVED_NAMES)}.`,
    );
  }
  await session.awaitServers(ctx);
  const live = session.refresh();
  const shadowed = findProfile(readProfiles(session.rereadSettings().options).all, name);
  // The user's own settings keep folding and slim, and a copy in the screen's profile would overrule their keys.
  const isKept = scope === "global" && plainName(name) === KEPT;
  const captured = {
    ...captureProfile(live, blanketState(live, ctx.sessionManager.getBranch())),
    ...(!isKept && captureSwitches(live, shadowed?.definition)),
  };
  let replaced = false;
  await editProfiles(session, ctx, scope, (profiles) => {
    const key = keyOf(profiles, name);
    replaced = key !== undefined;
    // Its description and models are the user's own words.
    return { ...profiles, [key ?? name]: { ...objectIn(profiles[key ?? ""]), ...captured } };
  });
  const snapshot = session.store.getState();
  const saved = findProfile(readProfiles(snapshot.options).all, name);
  const isInForce = saved?.source === scope;
  // What was on top of the profile is part of it now.
  if (isInForce && !snapshot.ledger.focus && snapshot.ledger.profile?.name === saved.name)
    session.commit({ entries: entering(saved, "edit") }, { command: line });
  const asDefault = isDefault && isInForce ? await saveDefault(session, ctx, saved, scope) : "";
  const lines = [
    `${replaced ? "Replaced" : "Saved"} the profile ${name}${describeContents(captured)} in ${configPath(ctx, scope)}.`,
    describeOthers(captured),
    isKept ? "" : describeLeftOut(snapshot),
    asDefault,
    isInForce && !asDefault ? `/tbox profile ${name} switches to it, and with --default new sessions start in it.` : "",
    isInForce && !saved.isBound && shadowed && shadowed.source !== scope
      ? `It shadows the ${shadowed.source} profile of that name, until /tbox profile remove ${name}.`
      : "",
    isInForce && shadowed?.definition?.readOnly && !saved.isReadOnly ? `${name} was read-only, and no longer is.` : "",
    saved?.source === "project" && !isInForce ? "This project has a profile of that name, which applies here." : "",
    scope === "project" ? trustNote(ctx, "profiles") : "",
    ...(saved?.faults.map((fault) => describeIgnored(ctx, fault)) ?? []),
  ];
  return reply.say(lines.filter(Boolean).join("\n"));
}

export async function remove(session: Uses, { ctx, reply }: Invocation, name: string): Promise<void> {
  const before = session.rereadSettings();
  const profile = findProfile(readProfiles(before.options).all, name) ?? usableProfile(before, ctx, name);
  const scope = profile.source;
  if (scope === "built-in")
    throw new Refusal(
      `${profile.name} is built in, and cannot be removed. /tbox profile save ${profile.name} shadows it.`,
    );
  let held: unknown;
  await editProfiles(session, ctx, scope, (profiles) => {
    const { [keyOf(profiles, name) ?? ""]: removed, ...rest } = profiles;
    held = removed;
    return rest;
  });
  const { options } = session.store.getState();
  const heir = findProfile(readProfiles(options).all, name);
  // A default that names no profile would stop every later session.
  const naming = SCOPES.filter((each) => !heir && plainName(defaultName(options, each) ?? "") === plainName(name));
  for (const each of naming) await session.updateSettings(each, DEFAULT_PROFILE.set(undefined));
  const lines = [
    `Removed the profile ${profile.name} from ${configPath(ctx, scope)}. It held ${excerpt(JSON.stringify(held) ?? "", 2_000)}`,
    heir && `The ${heir.source} profile of that name applies again.`,
    naming.length > 0 && "New sessions no longer start in it.",
    before.ledger.profile?.name === profile.name && "No tool was switched. /tbox profile off leaves it.",
  ];
  return reply.say(lines.filter(Boolean).join("\n"));
}

/** Makes a profile, or none, the one that new sessions start in. A project's own would mean nothing elsewhere. */
export async function saveDefault(
  session: Uses,
  ctx: ExtensionContext,
  profile: StoredProfile | undefined,
  home: Scope = profile?.source === "project" && !profile.isBound ? "project" : "global",
): Promise<string> {
  const { options } = session.store.getState();
  const named = SCOPES.filter((scope) => options[scope].profile !== undefined);
  const scopes: Scope[] = profile ? [home] : named;
  for (const scope of scopes) await session.updateSettings(scope, DEFAULT_PROFILE.set(profile?.name));
  const files = scopes.map((scope) => configPath(ctx, scope)).join(" and ");
  const saved = files && ` Saved in ${files}.`;
  const inForce = readDefault(session.store.getState().options);
  const other = inForce.profile?.name ?? "off";
  if (isStandIn(inForce.profile))
    return `Your own default cannot be applied, and /tbox status says why. Mend that first.${saved}`;
  if (profile && other !== profile.name && inForce.scope === "global")
    return `New sessions still start in your own default, ${other}, as a project can only tighten it.${saved}`;
  const overruled = profile && other !== profile.name ? ` In this project its own default, ${other}, applies.` : "";
  return `New sessions start ${profile ? `in ${profile.name}` : "with no profile"}.${saved}${overruled}`;
}

function editProfiles(
  session: Uses,
  ctx: ExtensionContext,
  scope: Scope,
  edit: (profiles: JsonObject) => JsonObject,
): Promise<void> {
  return session.updateSettings(scope, (settings) => {
    const { profiles } = objectIn(settings.tbox);
    const [wrong] = Object.entries({ tbox: settings.tbox, "tbox.profiles": profiles }).filter(
      ([, value]) => !isObject(value ?? {}),
    );
    if (wrong)
      throw new Refusal(
        `"${wrong[0]}" in ${configPath(ctx, scope)} must be an object. Nothing was saved. Fix it, then try again.`,
      );
    const edited = edit(objectIn(profiles));
    return PROFILES.set(Object.keys(edited).length > 0 ? edited : undefined)(settings);
  });
}

function keyOf(profiles: JsonObject, name: string): string | undefined {
  return Object.keys(profiles).find((key) => plainName(key) === plainName(name));
}
