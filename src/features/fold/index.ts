import type { ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Command } from "../../commands/command.ts";
import { SWITCH } from "../../commands/command.ts";
import { CHARS_PER_TOKEN, ratesOf, tokensIn } from "../../cost/estimate.ts";
import { cacheRates, requestsAhead, requestsToRepay } from "../../cost/payback.ts";
import { changeStyle } from "../../cost/wire.ts";
import { editSummaryInput, summaryChars } from "../../pi/workarounds/summary-input.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { describeOverruling, isSwitchedOn } from "../../store/switches.ts";
import { sum } from "../../util/lists.ts";
import type { Feature } from "../feature.ts";
import { watchAsking } from "./asking.ts";
import { asSent } from "./conversation.ts";
import { Folder } from "./folder.ts";
import { refuseMarker } from "./markers.ts";
import type { Uses } from "./needs.ts";
import { recallTool } from "./recall.ts";
import type { Tally } from "./savings.ts";
import { foldSaving, NO_TALLY, tallyBranch } from "./savings.ts";
import { FOLD, FOLDING } from "./settings.ts";
import { withKeptWhole } from "./summary.ts";
import { describeSwitchCost, describeUnfolding } from "./switching.ts";

export function fold(session: Uses): Feature {
  const { store } = session;
  const folder = new Folder(session);
  const recall = recallTool(folder) as ToolDefinition;
  const activation = session.activationFor("fold");
  let running: ExtensionContext | undefined;
  let isRegistered = false;
  let madeRoom = false;

  const tally = (snapshot: Snapshot): Tally => {
    const journal = running && folder.journal(running);
    if (!running || !journal || (journal.foldedChars === 0 && !snapshot.catalog.internalTools.has(RECALL_TOOL)))
      return NO_TALLY;
    const { model } = snapshot.pricer().basis;
    const { anew, cached } = cacheRates(model, model?.contextTokens ?? 0);
    const input = ratesOf(model, model?.contextTokens ?? 0)?.input || anew;
    const weights = {
      anew: anew / input,
      cached: cached / input,
      toolChars: snapshot.pricer().declarationChars(recall),
      headChars: changeStyle(model) === "append" ? 0 : snapshot.bill().total + running.getSystemPrompt().length,
    };
    return tallyBranch(running.sessionManager.getBranch(), journal, folder.terms(running), weights);
  };

  /** Declares the recall tool exactly while folding is on, and says what switching it off brings back. */
  const follow = (): string => {
    const snapshot = store.getState();
    const isWanted = isSwitchedOn(snapshot, "fold") && !snapshot.catalog.tools.has(RECALL_TOOL);
    const wasOn = isRegistered && snapshot.catalog.internalTools.has(RECALL_TOOL);
    // Pi cannot unregister a tool, and would declare one that `--tools` names.
    const isChanged = isWanted !== isRegistered || isWanted !== snapshot.active.has(RECALL_TOOL);
    if (isWanted !== isRegistered)
      session.registerTools([{ tool: isWanted ? recall : { ...recall, exposure: "hidden" }, role: "internal" }]);
    isRegistered = isWanted;
    activation.want(isWanted && !snapshot.isExcluded(RECALL_TOOL) ? [RECALL_TOOL] : [], true);
    if (isChanged) session.refresh();
    return wasOn && !isWanted && running ? describeUnfolding(snapshot, tally(snapshot), folder, running) : "";
  };

  const turn: Command["run"] = async ({ ctx, reply, arg }) => {
    const before = store.getState();
    await session.updateSettings("global", FOLD.set(arg(SWITCH) === "on"));
    follow();
    const after = store.getState();
    const unfolding = folder.isOn ? "" : describeUnfolding(after, tally(after), folder, ctx);
    const lines = [
      `Saved in your global settings. Folding is ${foldSaving(after, tally(after), folder.isWorking, folder.isBound(ctx)).text}.`,
      describeOverruling(after, "fold"),
      unfolding,
      describeSwitchCost(before, after, folder, ctx),
    ];
    await reply.say(lines.filter(Boolean).join("\n"), unfolding.includes("/compact") ? "warning" : "info");
  };

  return {
    tbox: [
      { syntax: ["fold", SWITCH], summary: "Replace old tool results with notes that the model can recall", run: turn },
    ],
    ...watchAsking(session),
    settings: [FOLD, FOLDING],
    saving: (snapshot) =>
      foldSaving(snapshot, tally(snapshot), folder.isWorking, running !== undefined && folder.isBound(running)),
    asSent: (messages) =>
      running && folder.isWorking ? asSent(messages, folder.journal(running), folder.terms(running)) : messages,
    step(snapshot) {
      const isPossible = !snapshot.isExcluded(RECALL_TOOL) && snapshot.ledger.profile?.definition.fold !== false;
      if (!running || !isPossible || folder.isBound(running) || isSwitchedOn(snapshot, "fold")) return undefined;
      const { folded, foldable } = folder.sizes(running);
      const chars = folded + foldable - snapshot.pricer().declarationChars(recall);
      const { cachedTokens, requests, model } = snapshot.history();
      const repaid =
        requestsToRepay(chars, Math.max(0, cachedTokens - tokensIn(chars)), model) <= requestsAhead(requests);
      return repaid ? { command: "fold on", text: "Fold old tool results", chars } : undefined;
    },
    onStart(_event, ctx) {
      running = ctx;
    },
    onRestore: () => void follow(),
    onCommit: follow,
    onPrompt() {
      follow();
      folder.noticePrompt();
    },
    editRequest: (messages, facts) => folder.editRequest(messages, facts),
    editPayload: (payload) => folder.witness.noticePayload(payload),
    refuseCall(event, ctx) {
      const tool = store.getState().catalog.tools.get(event.toolName);
      const mayWrite = tool !== undefined && !tool.annotations?.readOnlyHint;
      return mayWrite ? refuseMarker(event, (id) => folder.journal(ctx).byId.has(id)) : undefined;
    },
    onCompact(event, ctx) {
      // After a provider has refused a request, only a compaction makes Pi send it again.
      madeRoom = event.reason === "threshold" && folder.makesRoom(ctx);
      if (madeRoom) return { cancel: true };
      // Also with folding off, which is how a conversation comes not to fit. The rest is for the summary itself.
      const room = ((folder.model(ctx)?.contextWindow || Infinity) * CHARS_PER_TOKEN) / 2;
      folder.witness.review(folder.journal(ctx));
      const journal = folder.journal(ctx);
      editSummaryInput(event, (messages) => {
        const fitting =
          sum(messages.map(summaryChars)) > room ? asSent(messages, journal, folder.terms(ctx)) : messages;
        return folder.isOn ? withKeptWhole(fitting, journal, room) : fitting;
      });
      return undefined;
    },
    onCompactFailed(_event, ctx) {
      // In the terminal this takes the place of Pi's "Auto-compaction cancelled".
      if (madeRoom && ctx.mode === "tui") ctx.ui.notify("No compaction was needed: folding has made room.");
    },
    onShutdown() {
      running = undefined;
    },
  };
}
