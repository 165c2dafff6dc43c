import type { Amount, Event } from "../../src/archive/statement.ts";
import { describeAmount } from "../../src/features/spend/amounts.ts";
import type { Graph, Point } from "../../src/features/spend/graph.ts";
import { sum } from "../../src/util/lists.ts";
import { grouped } from "../../src/util/text.ts";
import { clipped, type Line, type Span, toned, widthOf } from "../common/line.ts";

const EIGHTHS = " ▁▂▃▄▅▆▇█";
const WIDEST_BAR = 9;
const TALLEST = 8;

/** Letters, so that they need no colour. Where a bar has room for one only, the rarest shows. */
const MARKS = [
  { event: "compactions", mark: "c", tone: "success", names: ["compaction", "compactions"] },
  { event: "batches", mark: "f", tone: "muted", names: ["fold", "folds"] },
  { event: "losses", mark: "!", tone: "warning", names: ["lost cache", "lost caches"] },
] as const;

/** At most `height` lines, and none if that is too few or there is only one bar. */
export function graphLines({ each, points }: Graph, unit: keyof Amount, width: number, height: number): Line[] {
  const gutter = Math.max(5 + each.length, describeAmount(peakOf(points), unit).length + 1);
  const room = width - gutter;
  if (points.length < 2 || room < 10) return [];
  const perBar = Math.ceil(points.length / room);
  const bars = Object.values(Object.groupBy(points, (_, at) => Math.floor(at / perBar))).map((some = []) => some);
  const pitch = Math.min(WIDEST_BAR, Math.floor(room / bars.length));
  const footer = footerLines(points, bars, pitch, gutter, width);
  const rows = Math.min(TALLEST, height - footer.length);
  if (rows < 2) return [];

  // A bar of several points is their mean, so that a short last one is not taken for a cheap one.
  const means = bars.map(meanOf);
  const peak = peakOf(means);
  const labels = [describeAmount(peak, unit), `a ${each}`];
  const body = Array.from({ length: rows }, (_, row): Line => {
    const cells = means.map((mean) => {
      const eighths = mean[unit] > 0 ? Math.max(1, Math.round((mean[unit] / peak[unit]) * rows * 8)) : 0;
      const glyph = EIGHTHS.charAt(Math.max(0, Math.min(8, eighths - (rows - 1 - row) * 8)));
      return glyph.repeat(pitch > 2 ? pitch - 1 : pitch).padEnd(pitch);
    });
    return [toned("muted", `${(labels[row] ?? "").padStart(gutter - 1)} `), toned("accent", cells.join(""))];
  });
  return [...body, ...footer];
}

function footerLines(
  points: readonly Point[],
  bars: readonly (readonly Point[])[],
  pitch: number,
  gutter: number,
  width: number,
): Line[] {
  const indent = " ".repeat(gutter);
  const [first = "", last = ""] = [points[0]?.label, points.at(-1)?.label];
  const gap = Math.max(1, bars.length * pitch - first.length - last.length);
  const axis = (middle: Line): Line => {
    const spare = gap - widthOf(middle);
    const pad = (count: number): string => " ".repeat(count);
    return [indent, toned("muted", first), pad(spare >> 1), ...middle, pad(spare - (spare >> 1)), toned("muted", last)];
  };
  const legend = MARKS.flatMap(({ event, mark, tone, names }): Span[] => {
    const count = countOf(points, event);
    return count > 0 ? ["  ", toned(tone, mark), toned("dim", ` ${grouped(count)} ${names[count === 1 ? 0 : 1]}`)] : [];
  }).slice(1);
  if (legend.length === 0) return [axis([])];
  const marks = [indent, ...bars.flatMap((bar) => marksOf(bar, pitch))];
  return widthOf(legend) + 4 <= gap ? [marks, axis(legend)] : [marks, axis([]), clipped(legend, width)];
}

function marksOf(bar: readonly Point[], pitch: number): Span[] {
  const shown = MARKS.filter(({ event }) => countOf(bar, event) > 0).slice(0, Math.max(1, pitch - 1));
  return [...shown.map(({ mark, tone }) => toned(tone, mark)), " ".repeat(pitch - shown.length)];
}

function countOf(points: readonly Point[], event: Event): number {
  return sum(points.map(({ events }) => events[event]));
}

function meanOf(amounts: readonly Amount[]): Amount {
  const mean = (unit: keyof Amount): number => sum(amounts.map((amount) => amount[unit])) / amounts.length;
  return { cost: mean("cost"), tokens: mean("tokens") };
}

function peakOf(amounts: readonly Amount[]): Amount {
  const most = (unit: keyof Amount): number => amounts.reduce((peak, amount) => Math.max(peak, amount[unit]), 0);
  return { cost: most("cost"), tokens: most("tokens") };
}
