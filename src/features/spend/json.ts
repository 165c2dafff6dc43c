// `--json` prints this, so its fields are a promise. Money is in dollars.
import { type Amount, nameIn, splitKey } from "../../archive/statement.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { by } from "../../util/lists.ts";
import { localDay } from "../../util/text.ts";
import type { Group } from "./groups.ts";
import type { Level } from "./level.ts";
import { nameOf, pathOf } from "./parts.ts";
import type { Query } from "./query.ts";
import { savedIn } from "./saved.ts";
import { dearestFirst, type Tally, unitOf } from "./tally.ts";
import { whatIfs } from "./what-if.ts";

export function spendJson(query: Query, level: Level, snapshot: Snapshot): object {
  const { tally, groups, leftOut, listPrices } = level;
  const unit = unitOf(tally);
  const figures = (group: Group): object => ({ ...amountOf(group), requests: group.requests, ...group.events });
  const listOf = (some: readonly Group[], field: string): object[] =>
    some.map((group) => ({ [field]: group.key, ...figures(group), sessions: group.sessions.size }));
  const parts = partsIn(tally);
  return {
    since: query.period.since === undefined ? null : localDay(query.period.since),
    scope: query.scope,
    unit: unit === "cost" ? "dollars" : "tokens",
    total: { ...tally.usage, tokens: Math.round(tally.tokens), requests: tally.requests, listPrices, ...tally.events },
    days: listOf(groups.day.toSorted(by("key")), "day"),
    projects: listOf(groups.project, "project"),
    models: listOf(groups.model, "model"),
    sessions: groups.session.flatMap((group) =>
      [...group.sessions].map(({ id, path, project, startedAt }) => ({
        id,
        path: path || null,
        project,
        startedAt: new Date(startedAt).toISOString(),
        ...figures(group),
      })),
    ),
    parts,
    tools: toolsIn(parts, tally),
    whatIf: whatIfs(tally, tally, snapshot).map(({ remedy, cost, tokens, patterns, ...words }) => ({
      ...words,
      saving: cost,
      tokens: Math.round(tokens),
      share: { cost, tokens }[unit] / tally[unit],
    })),
    saved: savedIn(tally, snapshot).map(({ remedy, text, cost, tokens }) => ({
      by: remedy,
      text,
      saving: cost,
      tokens: Math.round(tokens),
    })),
    leftOut,
  };
}

interface JsonPart extends Amount {
  readonly id: string;
  readonly name: string;
  readonly details?: readonly JsonPart[];
}

function partsIn(tally: Tally): JsonPart[] {
  const byPart = Map.groupBy(Object.entries(tally.parts), ([key]) => splitKey(key)[0]);
  return [...byPart]
    .map(([id, amounts]): JsonPart => {
      const details = amounts.map(([key, amount]) => ({ id: splitKey(key)[1], name: nameOf(pathOf(key)), ...amount }));
      const total = details.reduce((a, b) => ({ cost: a.cost + b.cost, tokens: a.tokens + b.tokens }), NOTHING);
      const named = details.filter((detail) => detail.id !== "").sort(dearestFirst);
      return {
        id,
        name: nameOf([id]),
        ...amountOf(total),
        details: named.map((each) => ({ ...each, ...amountOf(each) })),
      };
    })
    .sort(dearestFirst);
}

/** A tool that only a script or another tool called has calls and no cost of its own. */
function toolsIn(parts: readonly JsonPart[], { calls }: Tally): object[] {
  const paid = new Map(parts.filter(({ id }) => id.startsWith("tool:")).map((part) => [nameIn(part.id), part]));
  return [...new Set([...paid.keys(), ...Object.keys(calls)])].map((tool) => ({
    tool,
    calls: calls[tool] ?? 0,
    ...amountOf(paid.get(tool) ?? NOTHING),
  }));
}

const NOTHING: Amount = { cost: 0, tokens: 0 };

function amountOf({ cost, tokens }: Amount): Amount {
  return { cost, tokens: Math.round(tokens) };
}
