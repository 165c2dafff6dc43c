import { useState } from "react";
import { KEYS } from "./keys.ts";
import { useInput } from "./use-input.ts";
import type { KeyAction } from "./use-keymap.ts";

/** The rows from `start` up to `end` are on screen. Only they should be rendered. */
export interface Window {
  readonly start: number;
  readonly end: number;
  /** Arrows, Page Up/Down and Home/End, for `useKeymap`. The wheel needs no key. */
  readonly actions: readonly KeyAction[];
  /** Such as `3/40`, or `1–20/40` for a text that does not fit. */
  readonly position: string | undefined;
}

export interface CursorWindow extends Window {
  readonly cursor: number;
  readonly moveTo: (index: number) => void;
}

/** A cursor in a list of `count` rows, `height` of which fit. A new query takes it to the row `first`. */
export function useWindow(count: number, height: number, query = "", first = 0): CursorWindow {
  const [state, setState] = useState({ cursor: first, start: 0, query });
  if (state.query !== query) setState({ cursor: first, start: 0, query });
  const rows = clamp(height, 1, Math.max(1, count));
  const cursor = clamp(state.cursor, 0, count - 1);
  const start = clamp(clamp(state.start, cursor - rows + 1, cursor), 0, count - rows);
  // An index past the end is kept: the caller may be growing the list in the same update.
  const moveTo = (index: number): void => setState({ cursor: Math.max(0, index), start, query });
  const actions = useMovement(cursor, rows, count - 1, moveTo, "move");
  const position = `${Math.min(cursor + 1, count)}/${count}`;
  return { cursor, start, end: Math.min(count, start + rows), position, actions, moveTo };
}

/** A scroll position in a text of `count` lines, `height` of which fit. */
export function useScroll(count: number, height: number): Window {
  const [offset, moveTo] = useState(0);
  const rows = clamp(height, 1, Math.max(1, count));
  const start = clamp(offset, 0, count - rows);
  const actions = useMovement(start, rows, count - rows, moveTo, count > rows ? "scroll" : undefined);
  const end = Math.min(count, start + rows);
  return { start, end, position: count > rows ? `${start + 1}–${end}/${count}` : undefined, actions };
}

function useMovement(
  at: number,
  page: number,
  last: number,
  moveTo: (index: number) => void,
  label: string | undefined,
): KeyAction[] {
  const to = (index: number) => (): void => moveTo(clamp(index, 0, last));
  useInput((input) => {
    if (input.type === "wheel") to(at + input.lines)();
  });
  return [
    { binding: KEYS.up, run: to(at - 1), label },
    { binding: KEYS.down, run: to(at + 1), label },
    { binding: KEYS.pageUp, run: to(at - page) },
    { binding: KEYS.pageDown, run: to(at + page) },
    { binding: KEYS.first, run: to(0) },
    { binding: KEYS.last, run: to(last) },
    { binding: KEYS.top, run: to(0) },
    { binding: KEYS.bottom, run: to(last) },
  ];
}

/** `low` wins where the range is empty. */
function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}
