import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import { type Line, toned } from "./line.ts";

/** The filled part, then the track. Any share above zero shows. */
export function meter(share: number, width: number, tone: ThemeColor): Line {
  const halves = share > 0 ? Math.max(1, Math.round(share * width * 2)) : 0;
  const filled = "━".repeat(halves >> 1) + "╸".repeat(halves % 2);
  return [toned(tone, filled), toned("borderMuted", "─".repeat(width - filled.length))];
}

const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/** A bar to an eighth of a column. Anything above nothing shows. */
export function bar(fraction: number, columns: number): string {
  const eighths = Math.max(1, Math.round(fraction * columns * 8));
  return "█".repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8];
}
