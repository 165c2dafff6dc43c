// Keeps the present model's conversation under a size, by Pi's own compaction.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ReplyTo } from "../../bridge/reply.ts";
import { CAPS, modelKey, OFFERED_CAP, overrideIn } from "../../config/caps.ts";
import { readConfig } from "../../config/settings.ts";
import type { Model } from "../../cost/wire.ts";
import { warn } from "../../pi/notices.ts";
import type { Saving, SavingStep, Snapshot } from "../../store/snapshot.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped } from "../../util/text.ts";
import type { Action, Command, Feature, Needs, Parameter } from "../feature.ts";
import { type CommandUses, removeCap, setCap } from "./commands.ts";
import { modelObstacle, offerObstacle, settingsObstacle } from "./obstacles.ts";
import { Reloader } from "./reload.ts";
import { shortSize } from "./size.ts";
import { capSaving, describeNewWindow, recordOf } from "./standing.ts";
import { CapAdviser } from "./step.ts";

const SIZE: Parameter = {
  label: "<tokens>|off",
  read: (word) => word,
  suggest: () => [{ value: shortSize(OFFERED_CAP) }, { value: "off" }],
};

export function cap(session: CommandUses & Needs<"books">, replyTo: ReplyTo): Feature {
  const { store } = session;
  const reloader = new Reloader(replyTo);
  const adviser = new CapAdviser();
  let running: ExtensionContext | undefined;

  const run: Command["run"] = (invocation) => {
    session.refuseInSubagent();
    const word = invocation.arg(SIZE);
    if (word.toLowerCase() === "off") return removeCap(session, reloader, invocation);
    return setCap(session, reloader, invocation, word);
  };

  const step = (snapshot: Snapshot): SavingStep | undefined => {
    const ctx = running;
    const model = ctx?.model;
    if (!ctx || !model || modelObstacle(ctx) || snapshot.cap() !== undefined) return undefined;
    const account = session.books(ctx).books.account(model);
    if ((account.world.compaction(model)?.limit ?? 0) <= OFFERED_CAP) return undefined;
    const tariff = snapshot.tariff();
    const isEditing = snapshot.effects.some((effect) => effect.isEditing?.(snapshot));
    const tokens = adviser.savedTokens(account, tariff, isEditing ? account.world.edit : undefined);
    if (tokens === 0) return undefined;
    if (offerObstacle(ctx, snapshot)) return undefined;
    return {
      command: `cap ${shortSize(OFFERED_CAP)}`,
      text: `Summarise older work past ${grouped(OFFERED_CAP)} tokens`,
      chars: Math.round(tokens * tariff.charsPerToken),
      tokens,
    };
  };

  const whyNotInForce = (ctx: ExtensionContext, model: Model): string => {
    const files = readConfig(ctx);
    const isOurs = recordOf(store.getState(), model)?.wrote === overrideIn(files.global, modelKey(model)).reserveTokens;
    if (!isOurs) return "Its reserveTokens has been changed since. Set the cap again, or forget it with /tbox cap off.";
    return settingsObstacle({ ctx, model, files }) ?? "It applies from the next /reload.";
  };

  const warnOfWindow = (_event: unknown, ctx: ExtensionContext): void => {
    const { model } = ctx;
    const record = model && recordOf(store.getState(), model);
    const change = record && store.getState().cap() !== undefined && describeNewWindow(record, model);
    if (change) warn(ctx, [change], "/tbox status");
  };

  const setOfferedCap: Action = {
    closesScreen: "for good",
    run: (call) => setCap(session, reloader, { ...call, line: `/tbox cap ${OFFERED_CAP}` }, String(OFFERED_CAP)),
  };

  const saving = (snapshot: Snapshot): Saving | undefined => {
    const ctx = running;
    const model = ctx?.model;
    return ctx && model && capSaving(snapshot, model, () => whyNotInForce(ctx, model));
  };

  const show: Command["run"] = async ({ ctx, reply }) => {
    const { reportCap } = await import("./report.ts");
    await session.awaitServers(ctx);
    const snapshot = session.refresh();
    await reply.say(await reportCap(session, ctx, saving(snapshot), offerObstacle(ctx, snapshot)));
  };

  return {
    tbox: [
      { syntax: ["cap"], summary: "Say whether this model has a cap, and what that has saved", run: show },
      {
        syntax: ["cap", SIZE],
        summary: "Keep this model's conversation under a size, such as 150k",
        brief: "Summarise past a size, such as 150k",
        run,
      },
    ],
    switch: {
      key: "cap",
      label: "Cap",
      binding: { id: "tbox.screen.cap", keys: ["ctrl+g"] },
      guide: `A cap of ${shortSize(OFFERED_CAP)}, on or off. Pi reloads`,
      closesScreen: "for good",
      state(snapshot) {
        const tokens = snapshot.cap();
        return tokens === undefined ? "off" : shortSize(tokens);
      },
      check(ctx, isOn) {
        session.refuseInSubagent();
        const obstacle = isOn && offerObstacle(ctx, store.getState());
        if (obstacle) throw new Refusal(obstacle);
      },
      set: (call, isOn) =>
        isOn ? setOfferedCap.run(call) : removeCap(session, reloader, { ...call, line: "/tbox cap off" }),
    },
    settings: [CAPS],
    saving,
    actions: { setOfferedCap },
    step: { ...setOfferedCap, offer: step },
    onStart(_event, ctx) {
      running = ctx;
      reloader.start(ctx);
    },
    onAsk: () => reloader.dialogOpened(),
    onAnswer: () => reloader.dialogClosed(),
    onReady: warnOfWindow,
    onModel: warnOfWindow,
    onCompact({ reason, preparation }, { model }) {
      // On a window that has shrunk, our setting would have Pi compact far too early, or even after every turn.
      const limit = store.getState().cap();
      if (reason !== "threshold" || !model || limit === undefined) return undefined;
      const isShrunk = model.contextWindow - preparation.settings.reserveTokens < limit;
      return isShrunk && preparation.tokensBefore <= limit ? { cancel: true } : undefined;
    },
    onShutdown() {
      running = undefined;
      reloader.stop();
    },
  };
}
