import type { ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { RECALL_TOOL } from "../../policy/tool.ts";
import { describeRebill } from "../../store/cache.ts";
import { describeOverruling, isSwitchedOn, switchState } from "../../store/switches.ts";
import { type Feature, type Needs, SWITCH, type Switch } from "../feature.ts";
import { foldActions } from "./actions.ts";
import { watchAsking } from "./asking.ts";
import { foldDisplay } from "./display.ts";
import { Folder, isWorking } from "./folder.ts";
import { refuseMarker } from "./markers.ts";
import { recallTool } from "./recall.ts";
import { describeFolding, foldSaving, foldStep } from "./saving.ts";
import { serverClearing } from "./server-clearing.ts";
import { FOLD, FOLDING } from "./settings.ts";
import { describeUnfolding } from "./unfolding.ts";

type Uses = Needs<
  | "store"
  | "refresh"
  | "redraw"
  | "commit"
  | "updateSettings"
  | "appendEntry"
  | "registerTools"
  | "activationFor"
  | "books"
  | "retryRun"
>;

export function fold(session: Uses): Feature {
  const { store } = session;
  const folder = new Folder(session);
  const actions = foldActions(session, folder);
  const asking = watchAsking(session);
  const clearing = serverClearing(session, folder);
  const recall = recallTool((ctx) => folder.shelf(ctx)) as ToolDefinition;
  const activation = session.activationFor("fold");
  let running: ExtensionContext | undefined;
  const display = foldDisplay(session, () => running);
  let isRegistered = false;
  let madeRoom = false;
  let hasToldOfRoom = false;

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
    return wasOn && !isWanted && running ? describeUnfolding(folder.moment(running)) : "";
  };

  const set: Switch["set"] = async ({ ctx, reply }, isOn) => {
    await session.updateSettings("global", FOLD.set(isOn));
    follow();
    const after = store.getState();
    const unfolding = isSwitchedOn(after, "fold") ? "" : describeUnfolding(folder.moment(ctx));
    const lines = [
      `Saved in your global settings. Folding is ${foldSaving(after, session.books(ctx)).text}.`,
      describeOverruling(after, "fold"),
      unfolding,
      describeRebill(after),
    ];
    await reply.say(lines.filter(Boolean).join("\n"), unfolding.includes("/compact") ? "warning" : "info");
  };

  return {
    ...asking,
    ...display.hooks,
    actions: {
      onResults: (ctx) => ({ fold: (id) => actions.foldResult(id, ctx), keep: (id) => actions.keepResult(id, ctx) }),
    },
    tbox: [
      {
        syntax: ["fold"],
        summary: "Say whether folding is on, and what it has saved",
        run: ({ ctx, reply }) =>
          reply.say(describeFolding(session.refresh(), session.books(ctx), ctx.sessionManager.getEntries())),
      },
      {
        syntax: ["fold", SWITCH],
        summary: "Replace old tool results with notes that the model can recall",
        brief: "Replace old tool results with notes",
        run: (invocation) => set(invocation, invocation.arg(SWITCH) === "on"),
      },
      {
        syntax: ["fold", "now"],
        summary: "Fold every result that the model has seen",
        run: ({ ctx, reply }) => reply.say(actions.foldAll(ctx)),
      },
    ],
    switch: {
      key: "fold",
      label: "Folding",
      binding: { id: "tbox.screen.fold", keys: ["ctrl+o"] },
      guide: "Folding of old results, on or off",
      state: (snapshot) => switchState(snapshot, "fold"),
      set,
    },
    step: { offer: foldStep, run: (call) => set(call, true) },
    settings: [FOLD, FOLDING],
    edit: () => folder.edit,
    isEditing: isWorking,
    saving: (snapshot) => running && foldSaving(snapshot, session.books(running)),
    onStart(_event, ctx) {
      running = ctx;
      folder.start(ctx);
    },
    onRestore() {
      follow();
      display.update();
    },
    onCommit(before) {
      // Folding or keeping a result moves no tool, so nothing else tells the views.
      if (store.getState() === before) session.redraw();
      display.update();
      return follow();
    },
    onPrompt: () => void follow(),
    onSettled() {
      hasToldOfRoom = false;
    },
    editRequest(messages, facts) {
      const edited = folder.editRequest(messages, facts);
      display.update();
      return edited;
    },
    editPayload(payload, ctx) {
      folder.witness.noticePayload(payload);
      return clearing.editPayload(payload, ctx);
    },
    refuseCall(event, ctx) {
      const tool = store.getState().catalog.tools.get(event.toolName);
      const mayWrite = tool !== undefined && !tool.annotations?.readOnlyHint;
      return mayWrite ? refuseMarker(event, (id) => session.books(ctx).books.timeline.results.byId.has(id)) : undefined;
    },
    onTurnEnd(event, ctx) {
      asking.onTurnEnd?.(event, ctx);
      clearing.check(ctx);
    },
    onCompact(event, ctx) {
      // After a provider has refused a request, only a compaction makes Pi send it again.
      madeRoom = event.reason === "threshold" && folder.makesRoom(ctx);
      if (madeRoom) return { cancel: true };
      folder.editSummary(event, ctx);
      return undefined;
    },
    onCompacted: display.update,
    onCompactFailed(_event, ctx) {
      display.update();
      if (!madeRoom || ctx.mode !== "tui") return;
      // This takes the place of Pi's "Auto-compaction cancelled", which is why it is blank once it has been said.
      ctx.ui.notify(hasToldOfRoom ? "" : "No compaction was needed: folding has made room.");
      hasToldOfRoom = true;
    },
    onShutdown() {
      running = undefined;
    },
  };
}
