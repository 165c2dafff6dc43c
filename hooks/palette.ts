import type { Theme } from "@earendil-works/pi-coding-agent";

/** The part of Pi's theme that views paint with. Ink's own colours depend on the environment, so none are used. */
export type Palette = Pick<Theme, "fg" | "bg" | "bold" | "underline">;

export const PLAIN_PALETTE: Palette = {
  fg: (_color, text) => text,
  bg: (_color, text) => text,
  bold: (text) => text,
  underline: (text) => text,
};
