import { toolsAfter } from "../../cost/request/patch.ts";
import type { Hooks } from "../../pi/hooks.ts";
import type { LiveState } from "../../policy/drift.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import type { Needs } from "../feature.ts";
import { describeToolbox } from "./description.ts";
import { isBound } from "./reasoning.ts";

type IndexHooks = Required<Pick<Hooks, "describeTools" | "onStart" | "onRestore" | "onModel" | "onCommit">>;

/**
 * Keeps the index in the tool's description up to date. Where that would cost the model its reasoning, the index stays
 * as it was sent until the user changes what is on demand, and only search finds what a late server brought.
 */
export function keepIndex(
  { store, noticeToolEdit }: Needs<"store" | "noticeToolEdit">,
  tool: { description: string },
): IndexHooks & { readonly update: () => void } {
  let window: number | undefined;
  let last: { live: LiveState; window: number | undefined; index: string } | undefined;
  const indexOf = (live: LiveState): string => {
    if (last?.live !== live || last.window !== window) last = { live, window, index: describeToolbox(live, window) };
    return last.index;
  };
  const sentIndex = (): string | undefined => {
    const snapshot = store.getState();
    // Reading the history walks the whole branch, which a session with nothing on demand need not pay for.
    if (snapshot.masked.has(TOOLBOX_TOOL)) return undefined;
    return isBound(snapshot) ? toolsAfter(snapshot.history().patches).get(TOOLBOX_TOOL)?.description : undefined;
  };
  // Changed in place, so that cost reports count the index. Registering again would wake every tool in --tools.
  const show = (description: string): void => {
    if (description === tool.description) return;
    tool.description = description;
    noticeToolEdit();
  };
  const update = (): void => {
    const index = indexOf(store.getState());
    if (index !== tool.description && sentIndex() === undefined) show(index);
  };
  const restore = (): void => show(sentIndex() ?? indexOf(store.getState()));
  store.subscribe(update);
  return {
    update,
    describeTools(live) {
      const index = indexOf(live);
      return { [TOOLBOX_TOOL]: index === indexOf(store.getState()) ? tool.description : index };
    },
    onStart(_event, { model }) {
      window = model?.contextWindow;
      restore();
    },
    onRestore: restore,
    onModel(_event, { model }) {
      window = model?.contextWindow;
      update();
    },
    onCommit(before) {
      const index = indexOf(store.getState());
      if (index !== indexOf(before)) show(index);
      return "";
    },
  };
}
