import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { describeMoves, describeRefused, describeStandIns } from "../../commands/receipt.ts";
import { describeLeaving } from "../../commands/restore.ts";
import { describeIgnored, ignoredForDistrust } from "../../config/ignored.ts";
import type { StoredProfile } from "../../config/profiles.ts";
import { entering, findProfile, plainName, readProfiles } from "../../config/profiles.ts";
import { readUntrusted } from "../../config/settings.ts";
import { readDefault, STAND_IN } from "../../config/starting-profile.ts";
import type { Receipt } from "../../pi/commit.ts";
import { adapterServers, SERVER_PREFIX, serverNamedBy } from "../../policy/adapter-servers.ts";
import { toolboxAbsence } from "../../policy/catalog.ts";
import { toolState } from "../../policy/drift.ts";
import type { Entry } from "../../policy/entries.ts";
import { ENTRY, ownEntry } from "../../policy/entries.ts";
import { skillMatcher } from "../../policy/plans/skill-rule.ts";
import { refuseUnderFocus } from "../../policy/plans/toggle.ts";
import { toolsMatching } from "../../policy/plans/tool-rule.ts";
import type { Profile } from "../../policy/profile.ts";
import { namedIn, OTHERS } from "../../policy/profile.ts";
import type { Policy } from "../../policy/resolve.ts";
import { decisionOf } from "../../policy/resolve.ts";
import { SKILL_PREFIX, skillNamedBy } from "../../policy/skills.ts";
import { ruleMatches } from "../../policy/tool-rules.ts";
import { STATE_WORDS, type Toolset } from "../../policy/toolset.ts";
import { movedSkills } from "../../store/changes.ts";
import { describeBarredServers } from "../../store/read-only.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { isPattern } from "../../util/pattern.ts";
import { Refusal } from "../../util/refusal.ts";
import { excerpt, labelled, listed, quoted } from "../../util/text.ts";
import type { Needs } from "../feature.ts";

/** Throws unless there is such a profile, and nothing in it is wrong. */
export function usableProfile(snapshot: Snapshot, ctx: ExtensionContext, name: string): StoredProfile {
  const profiles = readProfiles(snapshot.options).all;
  const profile = findProfile(profiles, name);
  if (profile?.definition) return profile;
  if (profile) throw new Refusal(profile.faults.map((fault) => describeIgnored(ctx, fault)).join("\n"));
  const causes = [...snapshot.problems, ...ignoredForDistrust(ctx, readUntrusted(ctx))];
  const names = listed(
    profiles.map((each) => each.name),
    20,
  );
  throw new Refusal([`Unknown profile ${quoted(name)}. Name one of: ${names}`, ...causes].join("\n"));
}

/** The user's own choice of a profile, or of none. */
export function choosing(profile: StoredProfile | undefined): Entry[] {
  return profile ? entering(profile, "user") : [ownEntry(ENTRY.profile, { cause: "user" })];
}

export function switchTo(
  session: Needs<"store" | "commit">,
  profile: StoredProfile | undefined,
  command: string,
): Receipt {
  const refusal = refuseUnderFocus(session.store.getState(), "a change of profile is");
  return session.commit(refusal ?? { entries: choosing(profile) }, { command });
}

/** What a reply says of a change of profile, before its effect on the request. */
export function describeSwitch(receipt: Receipt): string[] {
  const { before, after, moved } = receipt;
  const { profile } = after.ledger;
  if (!profile && !before.ledger.profile) return ["No profile is on."];
  const [left = "", back = ""] = describeLeaving(receipt);
  if (!profile) {
    const { name = "off" } = readDefault(after.options).profile ?? {};
    const isOther = !["off", STAND_IN.name, plainName(before.ledger.profile?.name ?? "")].includes(plainName(name));
    const toDefault = isOther ? `Your default is not on either: /tbox profile ${name} goes back to it.` : "";
    return [
      `${left} No profile is on, and the choices that you had with none are back.`,
      describeMoves(moved),
      ...describeSkillMoves(receipt),
      back,
      toDefault,
    ];
  }
  const { name, definition } = profile;

  const isPinnedOn = (toolset: Toolset): boolean => {
    const { tier, state } = decisionOf(after, toolset);
    return (tier === "global" || tier === "project") && state === "on" && !toolset.isScriptOnly && !toolset.isScripted;
  };
  const pinned =
    definition.toolsets?.[OTHERS] === "auto" ? [...after.catalog.toolsets.values()].filter(isPinnedOn) : [];
  const isAuto = [...after.decisions.values(), ...after.skills].some(({ chosen }) => chosen === "auto");
  return [
    `Profile ${name}${definition.description ? `: ${excerpt(definition.description, 200)}` : "."}`,
    left,
    describeMoves(moved),
    ...describeSkillMoves(receipt),
    back,
    labelled(
      "Off, as they are not read-only",
      [...after.barred].filter(
        (tool) => before.active.has(tool) || ["scripts", "on-demand"].includes(toolState(before, tool)),
      ),
    ),
    ...describeBarredServers(after),
    labelled(
      "Left on by their pins",
      pinned.map(({ id }) => id),
    ),
    ...describeIdle(after),
    isAuto ? (toolboxAbsence(after.catalog) ?? "") : "",
    describeRefused(after.raised.filter(after.isExcluded)),
    describeStandIns(after),
  ];
}

function describeSkillMoves({ before, after }: Receipt): string[] {
  return [...Map.groupBy(movedSkills(before, after), ({ state }) => state)].map(([state, skills]) =>
    labelled(
      `Skills now ${STATE_WORDS[state]}`,
      skills.map(({ name }) => name),
    ),
  );
}

/** What the profile that is on says to no effect. */
export function describeIdle(policy: Policy): string[] {
  const definition = policy.ledger.profile?.definition ?? {};
  const { missing, ambiguous } = namedIn(policy.catalog, definition);
  const wanted = Object.entries(definition.tools ?? {}).flatMap(([key, state]) =>
    state === "off" || isPattern(key) ? [] : toolsMatching(policy.catalog, key),
  );
  return [
    labelled("Missing here", [...missing, ...missingNames(policy, definition)]),
    labelled(
      'These belong under "tools", not "toolsets"',
      missing.filter((key) => serverNamedBy(key) ?? policy.catalog.tools.has(key)),
    ),
    labelled("Several toolsets answer to these, so only off applies; use their ids", ambiguous),
    labelled(
      'Still off with their toolset (put that on "auto")',
      wanted.flatMap(({ name }) => (policy.masked.get(name) === "toolset" ? name : [])),
    ),
  ].filter(Boolean);
}

/** The keys of `tools` and `skills` that match nothing here. */
export function missingNames(policy: Policy, { tools = {}, skills = {} }: Profile): string[] {
  const { catalog } = policy;
  const servers = [...adapterServers(catalog.adapter, []).keys()];
  const isHere = (key: string): boolean =>
    catalog.tools.has(key) ||
    toolsMatching(catalog, key).length > 0 ||
    servers.some((name) => ruleMatches(key, SERVER_PREFIX + name));
  const matching = skillMatcher(policy);
  const absent = Object.keys(skills)
    .map((key) => skillNamedBy(key) ?? key)
    .filter((key) => key !== OTHERS && matching(key).length === 0);
  return [...Object.keys(tools).filter((key) => !isHere(key)), ...absent.map((key) => SKILL_PREFIX + key)];
}
