import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

/** Pi has no event for a frame or a new theme. A widget of no lines takes no room, and hears of both. */
export function watchRepaints({ ui }: ExtensionContext, key: string, onFrame: () => void, onTheme: () => void): void {
  const render = (): string[] => {
    onFrame();
    return [];
  };
  ui.setWidget(key, () => ({ render, invalidate: onTheme }), { placement: "belowEditor" });
}
