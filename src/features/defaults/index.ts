import { replyWithEffect } from "../../commands/effect.ts";
import { describeMoves } from "../../commands/receipt.ts";
import { describeProfile, restoreDefaults } from "../../commands/restore.ts";
import { trustNote } from "../../commands/trust-note.ts";
import { ignoredForDistrust, ignoredPins } from "../../config/ignored.ts";
import { readJsonFile } from "../../config/json-file.ts";
import { configPath, pinsOf, readConfig, readUntrusted } from "../../config/settings.ts";
import { type PinTier, pinsIn, type Scope } from "../../policy/pins.ts";
import { decisionOf, type Policy, resolve } from "../../policy/resolve.ts";
import type { JsonObject } from "../../util/json.ts";
import { Refusal } from "../../util/refusal.ts";
import { labelled, plural } from "../../util/text.ts";
import { type Command, type Feature, type Flag, type Invocation, JSON_FLAG, lazyView, type Needs } from "../feature.ts";
import { withPinsCleared, withPinsSaved } from "./saved-pins.ts";
import { summarizeDefaults } from "./summary.ts";

type Uses = Needs<"store" | "commit" | "refuseInSubagent" | "updateSettings" | "rereadSettings">;

const defaultsView = lazyView(() => import("../../../components/defaults/defaults.tsx"), "Defaults");

const GLOBAL_FLAG: Flag = { name: "global", summary: "Write your own settings, not the project's" };

/** Pins that `clear` took off the disk and that are still in force. A save counts them as the session's own. */
type Cleared = WeakSet<PinTier>;

export function defaults(session: Uses): Feature {
  const cleared: Cleared = new WeakSet();
  const showing = { flags: [JSON_FLAG], run: (invocation: Invocation) => show(session, invocation) };
  const scopeOf = ({ has }: Invocation): Scope => (has(GLOBAL_FLAG) ? "global" : "project");
  const tbox: Command[] = [
    { syntax: ["defaults"], summary: "List the pins that new sessions start from", ...showing },
    { syntax: ["defaults", "show"], summary: "List the pins of both scopes", ...showing },
    {
      syntax: ["defaults", "save"],
      flags: [GLOBAL_FLAG],
      summary: "Pin the current state",
      run: (invocation) => save(session, invocation, scopeOf(invocation), cleared),
    },
    {
      syntax: ["defaults", "clear"],
      flags: [GLOBAL_FLAG],
      summary: "Remove the pins",
      run: (invocation) => clear(session, invocation, scopeOf(invocation), cleared),
    },
    {
      syntax: ["defaults", "restore"],
      summary: "Go back to the pins now, and leave focus",
      run: (invocation) => restore(session, invocation),
    },
  ];
  return { tbox };
}

/** Shows the files as they are now, which is what `restore` would apply. */
function show(session: Uses, { ctx, reply, has }: Invocation): Promise<void> {
  const settings = readConfig(ctx);
  const problems = [
    ...settings.problems,
    ...ignoredPins(ctx, settings),
    ...ignoredForDistrust(ctx, readUntrusted(ctx)),
  ];
  const summary = summarizeDefaults(session.store.getState().catalog, pinsOf(ctx, settings), problems);
  return has(JSON_FLAG) ? reply.json(summary) : reply.print(defaultsView, { defaults: summary });
}

async function save(session: Uses, invocation: Invocation, scope: Scope, cleared: Cleared): Promise<void> {
  const { ctx, line } = invocation;
  const path = configPath(ctx, scope);
  const live = session.store.getState();
  const { profile } = live.ledger;
  if (profile?.definition.readOnly) {
    throw new Refusal(
      `Pins cannot say that ${profile.name} is read-only, so nothing was saved. /tbox profile ${profile.name} --default starts new sessions in it.`,
    );
  }
  const tier = (name: Scope, onDisk: PinTier): PinTier => {
    if (cleared.has(live.pins[name])) return live.pins[name];
    // The file as it is now, so that what another Pi pinned since we read it is not undone.
    if (name === scope && (name === "global" || ctx.isProjectTrusted())) return onDisk;
    // One project's pins must not leak into every other.
    return name === "project" && scope === "global" ? pinsIn({}, "") : live.pins[name];
  };
  let contents = "";
  let leftOut: string[] = [];
  await session.updateSettings(scope, (settings) => {
    const onDisk = pinsIn(settings, path);
    const policy = resolve({ ...live, pins: { global: tier("global", onDisk), project: tier("project", onDisk) } });
    const saved = withPinsSaved(settings, policy, scope);
    contents = describePins(saved);
    leftOut = scope === "global" ? decidedByProject(live, policy) : [];
    return saved;
  });
  const receipt = session.commit({ entries: [] }, { command: line, rereadPins: true });
  const nothing =
    scope === "global" ? "No choice of yours differs from the packaged defaults" : "There are no toolsets";
  return replyWithEffect(invocation, receipt, [
    contents ? `Saved the ${scope} defaults: ${contents} in ${path}.` : `${nothing}, so ${path} has no pins.`,
    contents && scope === "project" ? trustNote(ctx) : "",
    profile
      ? `They hold the states that ${profile.name} gave. /tbox profile ${profile.name} --default starts new sessions in the profile itself.`
      : "",
    labelled("Left to this project's own pins", leftOut),
    receipt.moved.length > 0 ? "Other pins changed on disk, and now apply here too." : "",
    describeMoves(receipt.moved),
    ...receipt.after.problems,
  ]);
}

function decidedByProject(live: Policy, saved: Policy): string[] {
  return [...live.catalog.toolsets.values()].flatMap((toolset) => {
    const { tier, chosen } = decisionOf(live, toolset);
    return tier === "project" && chosen !== decisionOf(saved, toolset).chosen ? toolset.id : [];
  });
}

async function clear(session: Uses, { ctx, reply }: Invocation, scope: Scope, cleared: Cleared): Promise<void> {
  session.refuseInSubagent();
  const path = configPath(ctx, scope);
  const settings = readJsonFile(path);
  // Taking the lock would create a .pi folder in a project that has none.
  if (JSON.stringify(withPinsCleared(settings)) === JSON.stringify(settings)) {
    return reply.say(`There are no ${scope} defaults to clear in ${path}.`);
  }
  await session.updateSettings(scope, withPinsCleared);
  cleared.add(session.store.getState().pins[scope]);
  return reply.say(
    `Cleared the ${scope} defaults: ${describePins(settings) || "no pins"} in ${path}.\n` +
      "This session's tools stay as they are. /tbox defaults restore applies the defaults that remain.",
  );
}

function restore(session: Uses, invocation: Invocation): Promise<void> {
  // What a corrupt file pins is unknown, so there is nothing sure to go back to.
  const { problems } = readConfig(invocation.ctx);
  if (problems.length > 0) throw new Refusal(`${problems.join("\n")} Nothing was changed.`);
  const before = session.store.getState();
  const receipt = restoreDefaults(session, invocation);
  return replyWithEffect(invocation, receipt, [
    before.ledger.focus ? "Restored your defaults. Focus is off." : "Restored your defaults.",
    ...describeProfile(receipt),
    describeMoves(receipt.moved),
  ]);
}

function describePins(settings: JsonObject): string {
  const { choices, rules } = pinsIn(settings, "");
  const counts = Object.entries({ pin: choices.size, "tool rule": rules.length });
  return counts.flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : [])).join(" and ");
}
