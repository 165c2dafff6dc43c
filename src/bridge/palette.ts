import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Palette, PLAIN_PALETTE } from "../../hooks/palette.ts";

export function paletteOf({ mode, ui }: ExtensionContext): Palette {
  return mode === "tui" ? unlessNoColor(ui.theme) : PLAIN_PALETTE;
}

export function unlessNoColor(theme: Palette): Palette {
  return process.env.NO_COLOR ? PLAIN_PALETTE : theme;
}
