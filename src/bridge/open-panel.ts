import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type ComponentType, createElement } from "react";
import { keyResolver } from "../../hooks/keys.ts";
import type { SnapshotStore } from "../store/snapshot.ts";
import { InkPanel } from "./ink-panel.tsx";
import { paletteOf } from "./palette.ts";

export interface PanelOptions {
  /** Cover the whole viewport, transcript and footer included, instead of taking the editor's place. */
  readonly fullscreen?: boolean;
}

/** What Pi keeps for itself around the editor's place: the footer, the status line and some transcript. */
const ROWS_AROUND_EDITOR = 6;
const FEWEST_ROWS = 7;

/** Resolves when the view closes. If it throws, the panel closes and this rejects. */
export async function openPanel<Props extends object>(
  ctx: ExtensionContext,
  store: SnapshotStore,
  component: ComponentType<Props>,
  props: Props,
  { fullscreen = false }: PanelOptions,
): Promise<void> {
  const failure = await ctx.ui.custom<{ error: unknown } | undefined>(
    (tui, _theme, keybindings, done) =>
      new InkPanel(createElement(component, props), {
        store,
        palette: paletteOf(ctx),
        keysOf: keyResolver(keybindings),
        height: () => (fullscreen ? tui.terminal.rows : Math.max(FEWEST_ROWS, tui.terminal.rows - ROWS_AROUND_EDITOR)),
        requestRender: () => tui.requestRender(),
        close: () => done(undefined),
        fail: (error) => done({ error }),
      }),
    fullscreen ? { overlay: true, overlayOptions: { anchor: "top-left", width: "100%", maxHeight: "100%" } } : {},
  );
  if (failure) throw failure.error;
}
