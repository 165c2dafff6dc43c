import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Hooks } from "../pi/hooks.ts";
import type { Needs } from "../pi/session.ts";
import { watchRepaints } from "../pi/workarounds/repaint-widget.ts";
import { coalesced } from "../util/coalesce.ts";
import { paletteOf } from "./palette.ts";
import type { View } from "./view.ts";

type Uses = Needs<"store" | "activeTools" | "refreshSoon">;

const STATUS_KEY = "tbox";

/** Keeps Pi's status bar in step with the store. Print and JSON mode have no bar, and never load Ink for it. */
export function statusSlot(view: View<object>, uses: Uses): Hooks {
  let session: AbortController | undefined;
  return {
    onStart(_event, ctx) {
      session?.abort();
      session = new AbortController();
      if (!ctx.hasUI) return;
      // Not awaited: start-up does not wait for Ink. If Ink cannot load, the first view says why.
      mount(view, uses, ctx, session.signal).catch(() => {});
    },
    onShutdown: () => session?.abort(),
  };
}

async function mount(view: View<object>, uses: Uses, ctx: ExtensionContext, ended: AbortSignal): Promise<void> {
  const { store, activeTools, refreshSoon } = uses;
  const [StatusSlot, { renderText }] = await Promise.all([view(), import("./ink.ts")]);
  if (ended.aborted) return;

  let shown: string | undefined;
  // In a microtask: the store may change inside another root's render, and Yoga cannot nest them.
  const repaint = coalesced(() => {
    if (ended.aborted) return;
    const text = renderText(StatusSlot, {}, { store, palette: paletteOf(ctx) });
    if (text !== shown) ctx.ui.setStatus(STATUS_KEY, text);
    shown = text;
  });
  ended.addEventListener("abort", store.subscribe(repaint));
  repaint();

  // A set that has lost the anchor changes unheard.
  const checkActive = (): void => {
    if (!ended.aborted && activeTools().length !== store.getState().enabled.size) refreshSoon();
  };
  if (ctx.mode === "tui") watchRepaints(ctx, STATUS_KEY, checkActive, repaint);
}
