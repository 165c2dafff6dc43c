// Moving through a record's blocks, laying out only those that are passed.
import type { Match } from "../../src/features/blackbox/match.ts";
import { wordPattern } from "../../src/features/blackbox/query.ts";
import type { Row } from "./marked-rows.ts";
import type { Block } from "./record-blocks.ts";

/** A row of a block. */
export interface Place {
  readonly block: number;
  readonly row: number;
}

export const START: Place = { block: 0, row: 0 };

export function endOf(blocks: readonly Block[]): Place {
  return { block: blocks.length - 1, row: rowsOf(blocks, blocks.length - 1).length - 1 };
}

/** The place `rows` further down, or up if that is negative. It stops at the first row and the last. */
export function moved(blocks: readonly Block[], from: Place, rows: number): Place {
  let { block } = from;
  let row = from.row + rows;
  while (row < 0 && block > 0) row += rowsOf(blocks, --block).length;
  while (row >= rowsOf(blocks, block).length && block < blocks.length - 1) row -= rowsOf(blocks, block++).length;
  return { block, row: Math.max(0, Math.min(row, rowsOf(blocks, block).length - 1)) };
}

export function rowsFrom(blocks: readonly Block[], { block, row }: Place, most: number): Row[] {
  const rows = rowsOf(blocks, block).slice(row, row + most);
  for (let next = block + 1; rows.length < most && next < blocks.length; next++) {
    rows.push(...rowsOf(blocks, next).slice(0, most - rows.length));
  }
  return rows;
}

export function placeOf(blocks: readonly Block[], match: Match): Place {
  const block = blocks.findIndex(({ section, to }) => section === match.section && match.at < to);
  const pattern = wordPattern(match.word);
  const rows = rowsOf(blocks, block);
  const own = rows.findIndex(({ found }) => found?.some((text) => pattern.test(text)));
  // Where two words overlap, only one of them is marked.
  return { block, row: own >= 0 ? own : rows.findIndex(({ found }) => found?.length) };
}

/** The first row with a match below a place. */
export function matchAfter(blocks: readonly Block[], after: Place): Place | undefined {
  for (let block = after.block; block < blocks.length; block++) {
    if (!blocks[block]?.hasMatch()) continue;
    const row = rowsOf(blocks, block).findIndex(
      ({ found }, at) => found?.length && (block > after.block || at > after.row),
    );
    if (row >= 0) return { block, row };
  }
  return undefined;
}

/** `1–20/40`. The rows of a record with a long section are not counted, so there it is `35%`. */
export function positionOf(blocks: readonly Block[], last: Place, height: number): string | undefined {
  const isLong = blocks.some(({ from }) => from > 0);
  const sizes = blocks.map(({ from, to, rows }) => (isLong ? to - from : rows().length));
  const total = sum(sizes);
  const inLast = ((sizes[last.block] ?? 0) * (last.row + 1)) / rowsOf(blocks, last.block).length;
  const end = sum(sizes.slice(0, last.block)) + inLast;
  if (isLong) return `${Math.floor((100 * end) / total)}%`;
  return total > height ? `${end - height + 1}–${end}/${total}` : undefined;
}

function rowsOf(blocks: readonly Block[], block: number): readonly Row[] {
  return blocks[block]?.rows() ?? [];
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
