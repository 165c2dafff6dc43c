// The sentences of Spend, on the screen and in text.
import type { Amount } from "../../src/archive/statement.ts";
import { percent } from "../../src/cost/estimate.ts";
import { describeAmount, money, shortCount } from "../../src/features/spend/amounts.ts";
import type { Level } from "../../src/features/spend/level.ts";
import { type Query, SCOPES } from "../../src/features/spend/query.ts";
import type { Saved } from "../../src/features/spend/saved.ts";
import { type Tally, unitOf } from "../../src/features/spend/tally.ts";
import type { WhatIf } from "../../src/features/spend/what-if.ts";
import { plural } from "../../src/util/text.ts";
import { clipped, type Line, strong, toned, widest, widthOf, wrapped } from "../common/line.ts";
import type { Step } from "./use-steps.ts";

export const SAVING_HEADING = "What would have saved most";

export function describeQuery({ period, scope }: Query): string {
  return scope === "session" && period.since === undefined ? "This session" : `${period.label}, ${SCOPES[scope]}`;
}

/** The total, and what it is the total of. The start of a long trail gives way. */
export function headingLine(level: Level, trail: readonly string[], width: number): Line {
  const { tally, cost, listPrices, filter } = level;
  const unit = unitOf(tally);
  const covered = listPrices < cost ? `, ${money(listPrices)} of it at list prices` : " at list prices";
  const total = [strong(describeAmount(level, unit)), toned("warning", listPrices > 0 ? covered : ""), "  "];
  const steps = (from: number): string => [...(from > 0 ? ["…"] : []), ...trail.slice(from)].join(" › ");
  const from = trail.findIndex((_, at) => at === trail.length - 1 || widthOf([...total, steps(at)]) <= width);
  const line = [...total, steps(from)];
  const counts = [filter.session === undefined && plural(tally.sessions, "session"), plural(tally.requests, "request")];
  const rest = toned("muted", ` · ${counts.filter(Boolean).join(", ")}`);
  return filter.part || widthOf([...line, rest]) > width ? clipped(line, width) : [...line, rest];
}

export function describeNothing({ scope, period }: Query): string {
  if (scope === "session") return "This session has made no request in that time.";
  return period.since === undefined ? "Pi has kept no session with a request." : "No request was made in that time.";
}

/** With `keys`, each step shows its key. Without, it shows its command. */
export function whatIfLines(
  whatIfs: readonly Step[],
  tally: Tally,
  width: number,
  keys?: readonly (string | undefined)[],
): Line[] {
  const unit = unitOf(tally);
  const amountWidth = widest(whatIfs, (whatIf) => describeAmount(whatIf, unit).length);
  return whatIfs.flatMap((whatIf, at): Line[] => {
    const { text, price, command, needs, isDone } = whatIf;
    const figures = [
      ...(keys ? [isDone ? strong("✓", "success") : strong(keys[at] ?? " ", "accent"), "  "] : []),
      strong(describeAmount(whatIf, unit).padStart(amountWidth), "success"),
      toned("muted", ` ${percent(whatIf[unit] / tally[unit]).padStart(4)}  `),
    ];
    const indent = " ".repeat(widthOf(figures));
    const line = [...figures, text, toned("muted", ` (${price})`)];
    if (!keys) return [line, [indent, needs ? `${needs}, then ` : "", toned("accent", `/tbox ${command}`)]];
    if (widthOf(line) <= width) return [line];
    return [clipped([...figures, text], width), clipped([indent, toned("muted", price)], width)];
  });
}

export function savingLines(whatIfs: readonly WhatIf[], saved: readonly Saved[], level: Level, width: number): Line[] {
  const unit = unitOf(level.tally);
  const nothing = `Nothing${saved.length > 0 ? " more" : ""}: no step would have saved 1% of this.`;
  const unpriced = `${shortCount(level.unpricedTokens)} tokens had no price. Open their model under Models for its steps.`;
  return [
    ...(whatIfs.length === 0 ? wrapped(nothing, width) : []),
    ...(unit === "cost" && level.unpricedTokens > 0 ? wrapped(unpriced, width, { tone: "muted" }) : []),
    ...saved.flatMap((each) => wrapped(describeSaved(each, unit), width, { tone: "muted" })),
  ];
}

function describeSaved(saved: Saved, unit: keyof Amount): string {
  const { text, price, would } = saved;
  if (saved[unit] !== 0) {
    const size = describeAmount({ cost: Math.abs(saved.cost), tokens: Math.abs(saved.tokens) }, unit);
    return `${text} has ${saved[unit] > 0 ? `saved ${size}` : `cost ${size} more than it saved`}${price && ` (${price})`}.`;
  }
  if (would && would[unit] > 0) return `${text} is on now. It would have saved ${describeAmount(would, unit)} of this.`;
  return `${text} is on, and has saved nothing yet.`;
}

export function leftOutLines({ leftOut }: Level, width: number): Line[] {
  return leftOut.flatMap(({ text }) => wrapped(`${text}.`, width, { tone: "warning" }));
}
