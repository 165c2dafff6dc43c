import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { OverlayHandle } from "@earendil-works/pi-tui";
import { type ComponentType, createElement } from "react";
import { keyResolver } from "../../hooks/keys.ts";
import { renderOverTranscript } from "../pi/workarounds/covered-transcript.ts";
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
const WHOLE_VIEWPORT = { anchor: "top-left", width: "100%", maxHeight: "100%" } as const;

/** Resolves when the view closes. If it throws, the panel closes and this rejects. */
export async function openPanel<Props extends object>(
  ctx: ExtensionContext,
  store: SnapshotStore,
  component: ComponentType<Props>,
  props: Props,
  { fullscreen = false }: PanelOptions,
): Promise<void> {
  let overlay: OverlayHandle | undefined;
  let requestRender = (): void => {};
  const onHandle = (handle: OverlayHandle): void => {
    overlay = handle;
    requestRender();
  };
  const failure = await ctx.ui.custom<{ error: unknown } | undefined>(
    (tui, _theme, keybindings, done) => {
      requestRender = () => renderOverTranscript(tui, () => overlay?.isFocused() === true);
      return new InkPanel(createElement(component, props), {
        store,
        palette: paletteOf(ctx),
        keysOf: keyResolver(keybindings),
        height: () => (fullscreen ? tui.terminal.rows : Math.max(FEWEST_ROWS, tui.terminal.rows - ROWS_AROUND_EDITOR)),
        requestRender,
        close: () => done(undefined),
        fail: (error) => done({ error }),
      });
    },
    fullscreen ? { overlay: true, overlayOptions: WHOLE_VIEWPORT, onHandle } : {},
  );
  if (failure) throw failure.error;
}
