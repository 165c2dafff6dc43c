import type { Cell } from "./cells.ts";
import { type Box, CELL, SHADES, SHAPES } from "./shapes.ts";

const MARGIN = 14;
const BASELINE = 15;
const UNDERLINE: Box = [0, BASELINE + 2, CELL.width, 1];
const FONTS = "ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono','Liberation Mono',monospace";

/** Each glyph is centred in its own cell, so the grid holds in any font. No style sheet, script or link is needed. */
export function svgOf(rows: readonly (readonly Cell[])[], title: string, background: string): string {
  const columns = rows[0]?.reduce((sum, { width }) => sum + width, 0) ?? 0;
  const size = `width="${columns * CELL.width + 2 * MARGIN}" height="${rows.length * CELL.height + 2 * MARGIN}"`;
  const viewBox = `0 0 ${columns * CELL.width + 2 * MARGIN} ${rows.length * CELL.height + 2 * MARGIN}`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="${viewBox}" role="img">`,
    `<title>${escaped(title)}</title>`,
    `<rect ${size} rx="8" fill="${background}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})" font-family="${FONTS}" font-size="15" text-anchor="middle" shape-rendering="crispEdges">`,
    ...rows.map((cells, row) => rowOf(cells, row * CELL.height, background)).filter(Boolean),
    "</g>",
    "</svg>\n",
  ].join("\n");
}

function rowOf(cells: readonly Cell[], top: number, background: string): string {
  const backgrounds = Map.groupBy(cells, (cell) => cell.background);
  backgrounds.delete(background);
  const papers = [...backgrounds].map(([colour, same]) =>
    pathOf(`fill="${colour}"`, top, same, ({ width }) => [[0, 0, width * CELL.width, CELL.height]]),
  );
  const inks = [...Map.groupBy(cells, paintOf)].map(
    ([paint, same]) =>
      pathOf(paint, top, same, ({ text, underline }) => [
        ...(SHAPES.get(text) ?? []),
        ...(underline ? [UNDERLINE] : []),
      ]) + textOf(paint, top, same),
  );
  return [...papers, ...inks].join("");
}

function paintOf({ text, foreground, bold, italic, faint }: Cell): string {
  const opacity = SHADES[text] ?? (faint ? 0.6 : undefined);
  const extras = [bold && 'font-weight="bold"', italic && 'font-style="italic"', opacity && `opacity="${opacity}"`];
  return [`fill="${foreground}"`, ...extras.filter(Boolean)].join(" ");
}

/** One path for all, because separate rectangles show seams once the picture is scaled. */
function pathOf(paint: string, top: number, cells: readonly Cell[], boxesOf: (cell: Cell) => readonly Box[]): string {
  const boxes: [number, number, number, number][] = [];
  for (const cell of cells) {
    for (const [x, y, width, height] of boxesOf(cell)) {
      const left = cell.column * CELL.width + x;
      const last = boxes.at(-1);
      if (last && last[0] + last[2] === left && last[1] === y && last[3] === height) last[2] += width;
      else boxes.push([left, y, width, height]);
    }
  }
  const outline = boxes.map(([x, y, width, height]) => `M${x} ${top + y}h${width}v${height}h${-width}z`).join("");
  return outline && `<path ${paint} d="${outline}"/>`;
}

function textOf(paint: string, top: number, cells: readonly Cell[]): string {
  const glyphs = cells
    .filter(({ text }) => text !== " " && !SHAPES.has(text))
    .map(({ text, column, width }) => `<tspan x="${(column + width / 2) * CELL.width}">${escaped(text)}</tspan>`);
  return glyphs.length > 0 ? `<text y="${top + BASELINE}" ${paint}>${glyphs.join("")}</text>` : "";
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
