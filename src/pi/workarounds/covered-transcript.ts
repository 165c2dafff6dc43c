import type { TUI } from "@earendil-works/pi-tui";

/**
 * Pi draws the whole transcript for each frame of an overlay, even of one that hides it all, and in a long session
 * that takes longer than a frame may. It can reuse the last drawing, but offers that only to its own scrolling.
 * This asks for a frame that does so while `isCovered`. Pi draws afresh as soon as the focus moves.
 */
export function renderOverTranscript(tui: TUI, isCovered: () => boolean): void {
  tui.requestRender();
  // Pi marks its content as changed after it has passed a key on, and draws in a later tick than this one.
  process.nextTick(() => {
    const requestViewRender: unknown = Reflect.get(tui, "requestViewRender");
    if (tui.mode !== "fullscreen" || typeof requestViewRender !== "function" || !isCovered()) return;
    Reflect.set(tui, "contentChanged", false);
    requestViewRender.call(tui);
  });
}
