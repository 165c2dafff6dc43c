// The profiles that nobody switches to by hand: the flag's, the default one, and a model's.

import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { ReplyTo } from "../../bridge/reply.ts";
import { entering, findProfile, mayReplace, readProfiles } from "../../config/profiles.ts";
import { fitsModel, isStandIn, profileFor, readDefault, startingEntries } from "../../config/starting-profile.ts";
import type { Receipt } from "../../pi/commit.ts";
import type { Hooks } from "../../pi/hooks.ts";
import { warn, warnAfterTree } from "../../pi/notices.ts";
import type { Entry } from "../../policy/entries.ts";
import { ENTRY, ownEntry, SESSION_START } from "../../policy/entries.ts";
import type { Ledger } from "../../policy/ledger.ts";
import { echoEntries } from "../../policy/plans/echoes.ts";
import { loosens } from "../../policy/read-only.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { safeText } from "../../util/text.ts";
import type { Needs } from "../feature.ts";
import type { Arrival } from "./arrival.ts";
import { arrivalByStart, arrivalByTree, describeLeftBehind, noteDeparture } from "./arrival.ts";
import { profileFlag } from "./flag.ts";
import { describeStandIn, standInGate } from "./stand-in.ts";
import { describeSwitch } from "./switch.ts";

type Uses = Needs<"store" | "refresh" | "rescan" | "commit" | "rereadSettings" | "flag">;

const REPORT = "/tbox profile";

export function automaticProfiles(session: Uses, replyTo: ReplyTo): Hooks {
  const flag = profileFlag(session, replyTo);
  const gate = standInGate(session, replyTo);
  let start: Arrival | undefined;
  let dismiss: (() => void) | undefined;
  const dismissWarning = (): void => {
    dismiss?.();
    dismiss = undefined;
  };

  /** Enters the profile that is due, and gives what the user has to be told. */
  const settle = async (arrival: Arrival, ctx: ExtensionContext): Promise<string[]> => {
    if (session.refresh().parentPid) return [];
    const edit = followEdit(session);
    if (flag.isDue(arrival)) return flag.apply(arrival, ctx);
    const entered = enterDue(session, arrival, ctx);
    return [...edit, ...entered, ...describeLeftBehind(arrival, session.store.getState().ledger)];
  };

  return {
    flags: flag.hooks.flags,
    onStart({ reason }) {
      start = arrivalByStart(reason);
    },
    async onReady(_event, ctx) {
      const arrival = start;
      start = undefined;
      if (arrival) warn(ctx, await settle(arrival, ctx), REPORT);
    },
    async onRestore(event, ctx) {
      const arrival = arrivalByTree(event, ctx);
      if (!arrival) return;
      dismissWarning();
      dismiss = warnAfterTree(ctx, await settle(arrival, ctx), REPORT);
    },
    onCommit() {
      dismissWarning();
      return "";
    },
    onModel(_event, ctx) {
      const lines = followModel(session, ctx).filter(Boolean);
      if (lines.length > 0) ctx.ui.notify(safeText(lines.join("\n")), "info");
    },
    onInput: async (event, ctx) => (await flag.hooks.onInput?.(event, ctx)) ?? gate.onInput?.(event, ctx),
    // A toolset may be declared at any time.
    onPrompt: () => void commit(session, [], "A toolset that came after the profile"),
    async onRun(event, ctx) {
      dismissWarning();
      await Promise.all([flag.hooks.onRun?.(event, ctx), gate.onRun?.(event, ctx)]);
    },
    onShutdown: () => noteDeparture(session.store.getState().ledger),
  };
}

function commit(session: Uses, entries: readonly Entry[], command: string): Receipt | undefined {
  const snapshot = session.store.getState();
  if (snapshot.parentPid || entries.length + echoEntries(snapshot).length === 0) return undefined;
  return session.commit({ entries }, { command });
}

/** The session keeps a copy of its profile, so that one which is removed, broken or loosened meanwhile still holds. */
function followEdit(session: Uses): string[] {
  const { ledger, options } = session.store.getState();
  const held = ledger.profile;
  const stored = held && !isStandIn(held) ? findProfile(readProfiles(options).all, held.name) : undefined;
  const isEdited = stored?.definition && JSON.stringify(stored.definition) !== JSON.stringify(held?.definition);
  if (isEdited && !mayReplace(held?.definition, stored)) {
    return [
      `The profile ${stored.name} now allows more than the read-only copy that this session keeps. ` +
        `/tbox profile ${stored.name} applies it.`,
    ];
  }
  commit(session, isEdited ? entering(stored, "edit") : [], `The settings of the profile ${held?.name}`);
  return [];
}

/** The default profile where the session has yet to get it, and otherwise the model's. */
function enterDue(session: Uses, arrival: Arrival, ctx: ExtensionContext): string[] {
  const before = session.store.getState();
  const { profile, isProfileChosen } = before.ledger;
  if (isProfileChosen) return [];
  const byDefault = readDefault(before.options).profile;
  let entries: Entry[];
  if (profile?.cause === "default" && isStandIn(profile) && !isStandIn(byDefault)) {
    entries = [ownEntry(ENTRY.profile, { cause: "default" }), ...startingEntries(before.options, ctx.model)];
  } else if (!profile && byDefault && lacksDefault(arrival, ctx)) {
    entries = startingEntries(before.options, ctx.model);
  } else {
    entries = modelChange(before, ctx).entries;
  }
  const receipt = commit(session, entries, SESSION_START);

  const after = session.store.getState();
  const isLoosened = loosens(profile?.definition, after.ledger.profile?.definition);
  const lines = [
    ...(receipt && isLoosened ? describeSwitch(receipt) : []),
    ...describeStandIn(after, ctx),
    modelChange(after, ctx).note,
  ];
  return lines.filter(Boolean);
}

/** An extension may fill a new session before we start, so a fork or `/tree` can also go back to before our entry. */
function lacksDefault({ reason, left }: Arrival, ctx: ExtensionContext): boolean {
  if (reason === "new") return true;
  if ((reason === "tree" || reason === "fork") && defaultUnder(left)?.definition.readOnly) return true;
  return !ctx.sessionManager.getBranch().some(isAnswerOrChoice);
}

function isAnswerOrChoice(entry: SessionEntry): boolean {
  if (entry.type === "message") return entry.message.role === "assistant";
  return entry.type === "custom" && entry.customType === ENTRY.change;
}

function defaultUnder(profile: Ledger["profile"]): Ledger["profile"] {
  return [profile, profile?.earlier.profile].find((layer) => layer?.cause === "default");
}

function followModel(session: Uses, ctx: ExtensionContext): string[] {
  const snapshot = session.rereadSettings();
  const { focus, profile } = snapshot.ledger;
  if (snapshot.parentPid) return [];
  if (profile?.cause === "user") {
    const wanted = profileFor(snapshot.options, ctx.model).profile;
    if (focus || !wanted || isStandIn(wanted) || wanted.name === profile.name) return [];
    return [`${profile.name} stays on, as you chose it. /tbox profile ${wanted.name} switches to this model's.`];
  }
  const { entries, note } = modelChange(snapshot, ctx);
  const receipt = entries.length > 0 && commit(session, entries, `A switch to ${ctx.model?.provider}/${ctx.model?.id}`);
  return receipt ? [...describeSwitch(receipt), ...describeStandIn(receipt.after, ctx), note] : [note];
}

function modelChange({ ledger, options }: Snapshot, { model }: ExtensionContext): { entries: Entry[]; note: string } {
  const { profile, focus } = ledger;
  const below = defaultUnder(profile);
  if (isStandIn(below)) return { entries: [], note: "" };
  // The session's copy still counts while it names this model, whatever has become of the settings.
  const isStillDue =
    profile?.cause === "model" && profile.definition.readOnly === true && fitsModel(profile.definition.models, model);
  const held = [below ?? [], isStillDue ? profile : []].flat();
  const { profile: wanted, note } = profileFor(options, model, held);
  // Focus locks the profile, but a lock must not keep the model from becoming read-only.
  const isLocked = focus !== undefined && !wanted?.isReadOnly;
  if (isLocked || wanted?.name === profile?.name) return { entries: [], note };
  if (wanted) return { entries: entering(wanted, "model"), note };
  const isOver = profile?.cause === "model" && !isStillDue;
  return { entries: isOver ? [ownEntry(ENTRY.profile, { cause: "model" })] : [], note };
}
