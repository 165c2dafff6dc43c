import { useState } from "react";
import { KEYS } from "../../hooks/keys.ts";
import { useInput } from "../../hooks/use-input.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import type { Match } from "../../src/features/blackbox/match.ts";
import type { Line } from "../common/line.ts";
import { endOf, matchAfter, moved, type Place, placeOf, positionOf, rowsFrom, START } from "./places.ts";
import type { Block } from "./record-blocks.ts";

interface RecordScroll {
  /** Those on screen. */
  readonly lines: readonly Line[];
  readonly position: string | undefined;
  readonly actions: readonly KeyAction[];
}

/** Scrolls a text whose rows are not counted, which `useScroll` cannot. It opens at the match, if there is one. */
export function useRecordScroll(blocks: readonly Block[], height: number, match: Match | undefined): RecordScroll {
  const showing = (place: Place): Place => {
    const highest = moved(blocks, place, 1 - height);
    // A match on the first screen is shown with all that leads up to it.
    if (highest.block === 0 && highest.row === 0) return START;
    return moved(blocks, place, -Math.floor(height / 3));
  };
  const [wanted, moveTo] = useState(() => (match ? showing(placeOf(blocks, match)) : START));
  const last = moved(blocks, wanted, height - 1);
  const first = moved(blocks, last, 1 - height);
  const position = positionOf(blocks, last, height);

  const by = (rows: number) => (): void => moveTo(moved(blocks, first, rows));
  const toNextMatch = (): void => {
    const next = matchAfter(blocks, last) ?? matchAfter(blocks, { block: 0, row: -1 });
    if (next) moveTo(showing(next));
  };
  useInput((input) => {
    if (input.type === "wheel") by(input.lines)();
  });
  const label = position && "scroll";
  const actions = [
    { binding: KEYS.up, run: by(-1), label },
    { binding: KEYS.down, run: by(1), label },
    { binding: KEYS.pageUp, run: by(-height) },
    { binding: KEYS.pageDown, run: by(height) },
    ...[KEYS.first, KEYS.top].map((binding) => ({ binding, run: () => moveTo(START) })),
    ...[KEYS.last, KEYS.bottom].map((binding) => ({ binding, run: () => moveTo(endOf(blocks)) })),
    { binding: KEYS.confirm, run: toNextMatch, label: position && match && "next match" },
  ];
  return { lines: rowsFrom(blocks, first, height).map(({ line }) => line), position, actions };
}
