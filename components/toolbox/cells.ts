import { grouped } from "../../src/util/text.ts";
import { type Line, strong, toned, widest } from "../common/line.ts";
import type { Column } from "../common/table.ts";
import type { Row } from "./rows.ts";

/** Below this the name takes the room, and the reason shows under the list alone. */
const NOTE_NEEDS = 72;

/** Sized for all rows, so that nothing shifts as they scroll. */
export function columnsFor(rows: readonly Row[], width: number): Column[] {
  const name = Math.min(widest(rows, (row) => row.name.length) + 2, Math.floor(width * 0.45));
  return [
    width < NOTE_NEEDS ? { grows: true } : { width: name },
    { width: widest(rows, (row) => row.status.length) },
    { width: widest(rows, (row) => grouped(row.tokens).length), align: "right", needs: 50 },
    { grows: true, needs: NOTE_NEEDS },
  ];
}

export function cellsOf({ look, name, status, tokens, note }: Row, selected = false, unit = ""): Line[] {
  return [
    [toned(look.tone, `${look.glyph} `), selected ? strong(name) : name],
    [toned(look.word === "on demand" ? "muted" : look.tone, status)],
    [toned("muted", tokens > 0 ? grouped(tokens) + unit : "")],
    [toned("dim", note)],
  ];
}
