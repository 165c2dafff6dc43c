import type { CursorWindow } from "../../hooks/use-window.ts";
import { type Line, strong, toned } from "./line.ts";

/** The lines of the rows on screen, then those of a `tail` that follows all `count` rows, with the cursor before one. */
export function withCursor(shown: readonly Line[], count: number, tail: readonly Line[], window: CursorWindow): Line[] {
  const { cursor, start, end } = window;
  const lines = [...shown, ...tail.slice(Math.max(0, start - count), Math.max(0, end - count))];
  return lines.map((line, at) => [start + at === cursor ? toned("accent", "→ ") : "  ", ...line]);
}

/** Names side by side, with the present one in brackets. */
export function choicesLine(names: readonly string[], present: string | undefined): Line {
  return names.flatMap((name, at) => [
    at > 0 ? " " : "",
    name.toLowerCase() === present?.toLowerCase() ? strong(`[${name}]`, "accent") : toned("muted", name),
  ]);
}
