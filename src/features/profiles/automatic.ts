import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { ReplyTo } from "../../bridge/reply.ts";
import { flagFailure } from "../../commands/flag-failure.ts";
import { entering, findProfile, plainName, profileFor, readProfiles, startingEntries } from "../../config/profiles.ts";
import type { Receipt } from "../../pi/commit.ts";
import type { Hooks } from "../../pi/hooks.ts";
import { warn } from "../../pi/notices.ts";
import type { Entry } from "../../policy/entries.ts";
import { ENTRY, ownEntry, SESSION_START } from "../../policy/entries.ts";
import { echoEntries } from "../../policy/plans/echoes.ts";
import { PROFILE_FLAG } from "../../policy/profile.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { safeText } from "../../util/text.ts";
import type { Uses } from "./needs.ts";
import { describeIdle, describeSwitch, switchTo, usableProfile } from "./switch.ts";

/** The profiles that nobody switches to by hand: the flag's, the default one, and a model's. */
export function automaticProfiles(session: Uses, replyTo: ReplyTo): Hooks {
  const failure = flagFailure(PROFILE_FLAG, replyTo);
  let isFlagDue = false;
  let isUnchecked = false;

  const commit = (entries: readonly Entry[], command: string): Receipt | undefined => {
    const snapshot = session.store.getState();
    if (snapshot.parentPid || entries.length + echoEntries(snapshot).length === 0) return undefined;
    return session.commit({ entries }, { command });
  };

  const applyFlag = async (word: string, ctx: ExtensionContext): Promise<void> => {
    const command = `pi --${PROFILE_FLAG} ${word}`;
    try {
      const profile = plainName(word) === "off" ? undefined : usableProfile(session.rescan(), ctx, word);
      switchTo(session, profile, command);
      isUnchecked = true;
    } catch (error) {
      await failure.report(ctx, command, error);
    }
  };

  return {
    flags: { [PROFILE_FLAG]: "Start in a tbox profile" },
    ...failure.hooks,
    // A mistyped name must not leave its tools on without a word. By a run's start, Pi has waited for its servers.
    onRun(event, ctx) {
      const idle = isUnchecked ? describeIdle(session.refresh()) : [];
      isUnchecked = false;
      warn(
        ctx,
        idle.map((line) => `--${PROFILE_FLAG}: ${line}`),
        "/tbox profile",
      );
      return failure.hooks.onRun?.(event, ctx);
    },
    onStart({ reason }) {
      // A reload, a fork or a resume from inside Pi must not bring back a profile that the user left.
      isFlagDue = reason === "startup" || reason === "new";
    },
    // The session keeps a copy of its profile, so that one which is removed or broken meanwhile still holds.
    onRestore() {
      const { ledger, options } = session.refresh();
      const stored = ledger.profile && findProfile(readProfiles(options), ledger.profile.name);
      const isEdited = JSON.stringify(stored?.definition) !== JSON.stringify(ledger.profile?.definition);
      commit(isEdited ? entering(stored, "edit") : [], `The settings of the profile ${ledger.profile?.name}`);
    },
    async onReady(_event, ctx) {
      const word = session.flag(PROFILE_FLAG);
      if (isFlagDue && typeof word === "string") {
        isFlagDue = false;
        return applyFlag(word, ctx);
      }
      const snapshot = session.store.getState();
      if (snapshot.ledger.isProfileChosen || snapshot.ledger.focus) return;
      const profiles = readProfiles(snapshot.options);
      const isNew =
        !snapshot.ledger.profile && profiles.byDefault && !ctx.sessionManager.getBranch().some(isTalkOrChoice);
      commit(isNew ? startingEntries(profiles, ctx.model) : followingModel(snapshot, ctx), SESSION_START);
    },
    onModel(_event, ctx) {
      const snapshot = session.rereadSettings();
      const { focus, profile } = snapshot.ledger;
      const say = (...lines: string[]): void => ctx.ui.notify(safeText(lines.filter(Boolean).join("\n")), "info");
      if (focus) return;
      if (profile?.cause === "user") {
        const { name = profile.name } = profileFor(readProfiles(snapshot.options), ctx.model) ?? {};
        if (name !== profile.name)
          say(`${profile.name} stays on, as you chose it. /tbox profile ${name} switches to this model's.`);
        return;
      }
      const entries = followingModel(snapshot, ctx);
      const receipt = entries.length > 0 && commit(entries, `A switch to ${ctx.model?.provider}/${ctx.model?.id}`);
      if (receipt) say(...describeSwitch(receipt));
    },
    // A toolset may be declared at any time.
    onPrompt: () => void commit([], "A toolset that came after the profile"),
  };
}

function isTalkOrChoice(entry: SessionEntry): boolean {
  return entry.type === "message" || (entry.type === "custom" && entry.customType === ENTRY.change);
}

function followingModel({ ledger: { profile }, options }: Snapshot, { model }: ExtensionContext): Entry[] {
  const wanted = profileFor(readProfiles(options), model);
  if (wanted) return wanted.name === profile?.name ? [] : entering(wanted, "model");
  return profile?.cause === "model" ? [ownEntry(ENTRY.profile, { cause: "model" })] : [];
}
