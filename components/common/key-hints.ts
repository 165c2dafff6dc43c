import type { Hint } from "../../hooks/use-keymap.ts";
import { type Line, type Span, toned, widthOf } from "./line.ts";

/** The help line. Where it is too wide it goes on to a second line: no key is ever left out. */
export function hintLines(hints: readonly Hint[], width: number): Line[] {
  const lines: Span[][] = [];
  for (const { keys, label } of hints) {
    const hint = [toned("muted", keys), toned("dim", ` ${label}`)];
    const last = lines.at(-1);
    if (last && widthOf(last) + widthOf(hint) + 3 <= width) last.push(toned("dim", " · "), ...hint);
    else lines.push([" ", ...hint]);
  }
  return lines;
}
