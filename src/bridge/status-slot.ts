import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Host } from "../pi/host.ts";
import { coalesced } from "../util/coalesce.ts";
import { paletteOf } from "./palette.ts";
import { lazyView } from "./view.ts";

const slotView = lazyView(() => import("../../components/toolsets/status-slot/status-slot.tsx"), "StatusSlot");

const STATUS_KEY = "tbox";

/** Keeps Pi's status bar in step with the store. Print and JSON mode have no bar, and never load Ink for it. */
export function installStatusSlot(host: Host): void {
  let session: AbortController | undefined;
  host.pi.on("session_start", (_event, ctx) => {
    session?.abort();
    session = new AbortController();
    if (!ctx.hasUI || host.store.getState().parentPid) return;
    // Not awaited: start-up does not wait for Ink. If Ink cannot load, the first view says why.
    mount(host, ctx, session.signal).catch(() => {});
  });
  host.pi.on("session_shutdown", () => session?.abort());
}

async function mount(host: Host, ctx: ExtensionContext, ended: AbortSignal): Promise<void> {
  const [StatusSlot, { renderText }] = await Promise.all([slotView(), import("./ink.ts")]);
  if (ended.aborted) return;

  let shown: string | undefined;
  // In a microtask: the store may change inside another root's render, and Yoga cannot nest them.
  const repaint = coalesced(() => {
    if (ended.aborted) return;
    const text = renderText(StatusSlot, {}, { store: host.store, palette: paletteOf(ctx) });
    if (text !== shown) ctx.ui.setStatus(STATUS_KEY, text);
    shown = text;
  });
  ended.addEventListener("abort", host.store.subscribe(repaint));
  repaint();

  if (ctx.mode !== "tui") return;
  // Pi has no event for a new theme, nor for an active set that lost the anchor. A widget of no lines sees both.
  const render = (): string[] => {
    if (!ended.aborted && host.pi.getActiveTools().length !== host.store.getState().active.size) host.refreshSoon();
    return [];
  };
  ctx.ui.setWidget(STATUS_KEY, () => ({ render, invalidate: repaint }), { placement: "belowEditor" });
}
