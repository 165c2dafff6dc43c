import { spendJson } from "../../src/features/spend/json.ts";
import { levelOf } from "../../src/features/spend/level.ts";
import { readPeriod } from "../../src/features/spend/query.ts";
import { SAMPLE_BASIS, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { NOW, sampleSource } from "../../stories/spend/sample-spend.ts";

export const sum = (items, field = "cost") => items.reduce((total, item) => total + item[field], 0);

/** What the lines say that they were billed. */
export function recorded(lines) {
  return sum(
    lines.flatMap((line) => (line.message ?? line).usage?.cost ?? []),
    "total",
  );
}

export const answersIn = (lines) => lines.filter(({ message }) => message?.role === "assistant");

/** The JSON of a history, with the level that it was made from. */
export async function reportOn(history, { since = "all", sample = {}, source } = {}) {
  const query = { period: readPeriod(since, NOW), scope: "all" };
  const filter = { since: query.period.since };
  const level = await levelOf(history, filter, source ?? (await sampleSource([])), new AbortController().signal);
  const snapshot = sampleSnapshot({ basis: SAMPLE_BASIS, ...sample });
  return { ...spendJson(query, level, snapshot), level };
}

/** The same, of sessions that are given as their lines. */
export async function reportOf(files, options) {
  const source = await sampleSource(files);
  return reportOn(await source.read(), { ...options, source });
}

export function partIn({ parts }, id, detail?) {
  const part = parts.find((each) => each.id === id);
  return detail ? part?.details.find((each) => each.id === detail) : part;
}
