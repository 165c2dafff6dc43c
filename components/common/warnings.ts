import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import { type Line, toned, wrapped } from "./line.ts";

export function warningLines(warnings: readonly string[], width: number): Line[] {
  return warnings.flatMap((warning) => flaggedLines("!", "warning", warning, width));
}

/** A message that hangs from its glyph. */
export function flaggedLines(glyph: string, tone: ThemeColor, message: string, width: number): Line[] {
  return wrapped(message, width - 2, { tone }).map((line, index) => [
    toned(tone, index === 0 ? `${glyph} ` : "  "),
    ...line,
  ]);
}
