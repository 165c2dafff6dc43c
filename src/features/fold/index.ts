import type { ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Command } from "../../commands/command.ts";
import { SWITCH } from "../../commands/command.ts";
import { CHARS_PER_TOKEN, ratesOf, roomForRequest, tokensIn } from "../../cost/estimate.ts";
import { cacheRates } from "../../cost/payback.ts";
import { shrinkSummaryInput } from "../../pi/workarounds/summary-input.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import { describeRebill, effectOf } from "../../store/cache.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { describeOverruling, isSwitchedOn } from "../../store/switches.ts";
import { grouped, plural } from "../../util/text.ts";
import type { Feature } from "../feature.ts";
import { asSent } from "./conversation.ts";
import { Folder } from "./folder.ts";
import type { Uses } from "./needs.ts";
import { recallTool } from "./recall.ts";
import type { Tally } from "./savings.ts";
import { foldSaving, NO_TALLY, tallyBranch } from "./savings.ts";
import { FOLD, FOLDING } from "./settings.ts";
import { charsOf } from "./sizes.ts";

export function fold(session: Uses): Feature {
  const { store } = session;
  const folder = new Folder(session);
  const recall = recallTool(folder) as ToolDefinition;
  const activation = session.activationFor("fold");
  let running: ExtensionContext | undefined;
  let isRegistered = false;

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
    return wasOn && !isWanted && running ? describeUnfolding(tally(snapshot), running) : "";
  };

  const turn: Command["run"] = async ({ reply, arg }) => {
    const before = store.getState();
    await session.updateSettings("global", FOLD.set(arg(SWITCH) === "on"));
    const unfolding = follow();
    const after = store.getState();
    const lines = [
      `Saved in your global settings. Folding is ${foldSaving(after, tally(after), folder.isOn).text}.`,
      describeOverruling(after, "fold"),
      unfolding,
      describeRebill(after, effectOf(before, after).next),
    ];
    await reply.say(lines.filter(Boolean).join("\n"), unfolding.includes("/compact") ? "warning" : "info");
  };

  return {
    tbox: [
      { syntax: ["fold", SWITCH], summary: "Replace old tool results with notes that the model can recall", run: turn },
    ],
    settings: [FOLD, FOLDING],
    saving: (snapshot) => foldSaving(snapshot, tally(snapshot), folder.isOn),
    onStart(_event, ctx) {
      running = ctx;
    },
    onRestore: () => void follow(),
    onCommit: follow,
    onPrompt(event) {
      follow();
      folder.noticePrompt(event);
    },
    editRequest: (messages, facts) => folder.editRequest(messages, facts),
    onCompact(event, ctx) {
      if (event.reason === "threshold" && folder.makesRoom(ctx)) return { cancel: true };
      // Also with folding off, which is how a conversation comes not to fit. The rest is for the summary itself.
      const room = ((folder.model(ctx)?.contextWindow || Infinity) * CHARS_PER_TOKEN) / 2;
      shrinkSummaryInput(event, room, charsOf, (messages) => asSent(messages, folder.journal(ctx), folder.terms(ctx)));
      return undefined;
    },
    onShutdown() {
      running = undefined;
    },
  };
}

function describeUnfolding({ results, chars }: Tally, ctx: ExtensionContext): string {
  if (results === 0) return "";
  const back = `${plural(results, "folded result")} will be whole again in the next request (+${grouped(chars)} chars).`;
  const usage = ctx.getContextUsage();
  const tokens = (usage?.tokens ?? 0) + tokensIn(chars);
  if (!usage || tokens <= roomForRequest(usage.contextWindow)) return back;
  return `${back} At about ${grouped(tokens)} tokens it no longer fits the window of ${grouped(usage.contextWindow)}: run /compact first.`;
}
