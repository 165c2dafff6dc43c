export const CELL = { width: 9, height: 20 } as const;

/** Left, top, width and height within a cell. */
export type Box = readonly [number, number, number, number];

const LEFT: Box = [0, 10, 5, 1];
const RIGHT: Box = [4, 10, 5, 1];
const UP: Box = [4, 0, 1, 11];
const DOWN: Box = [4, 10, 1, 10];

/** A terminal draws lines and bars itself, so that they join. A font's glyphs would leave gaps. */
export const SHAPES: ReadonlyMap<string, readonly Box[]> = new Map<string, readonly Box[]>([
  ["─", [[0, 10, 9, 1]]],
  ["━", [[0, 9, 9, 3]]],
  ["╸", [[0, 9, 5, 3]]],
  ["╺", [[4, 9, 5, 3]]],
  ["│", [[4, 0, 1, 20]]],
  ["┃", [[3, 0, 3, 20]]],
  ["┌", [RIGHT, DOWN]],
  ["╭", [RIGHT, DOWN]],
  ["┐", [LEFT, DOWN]],
  ["╮", [LEFT, DOWN]],
  ["└", [RIGHT, UP]],
  ["╰", [RIGHT, UP]],
  ["┘", [LEFT, UP]],
  ["╯", [LEFT, UP]],
  ["├", [UP, DOWN, RIGHT]],
  ["┤", [UP, DOWN, LEFT]],
  ["┬", [LEFT, RIGHT, DOWN]],
  ["┴", [LEFT, RIGHT, UP]],
  ["┼", [LEFT, RIGHT, UP, DOWN]],
  ...[..."▏▎▍▌▋▊▉█░▒▓"].map((block, index): [string, Box[]] => [
    block,
    [[0, 0, (CELL.width * Math.min(8, index + 1)) / 8, CELL.height]],
  ]),
  ...[..."▁▂▃▄▅▆▇"].map((block, index): [string, Box[]] => {
    const height = (CELL.height * (index + 1)) / 8;
    return [block, [[0, CELL.height - height, CELL.width, height]]];
  }),
]);

/** How much ink a shade has. */
export const SHADES: Readonly<Record<string, number>> = { "░": 0.25, "▒": 0.5, "▓": 0.75 };
