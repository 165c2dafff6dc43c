// One level of the tab: some of the bill, drawn over time and listed in one way.
import type { History } from "../../archive/history.ts";
import type { Amount } from "../../archive/statement.ts";
import { sum } from "../../util/lists.ts";
import { dayGraph, type Graph, requestGraph } from "./graph.ts";
import { type Group, groupsOf } from "./groups.ts";
import { type LeftOut, leftOutOf } from "./left-out.ts";
import { kindOf, type PartPath, partsUnder } from "./parts.ts";
import { groupRow, partRow, promptRow, type Row, resultRow } from "./rows.ts";
import { type Dimension, type Filter, select } from "./selection.ts";
import type { SessionDetail } from "./session-detail.ts";
import type { Source } from "./source.ts";
import { type Tally, tallyOf } from "./tally.ts";

export type Listing = Dimension | "part" | "prompt" | "result";

type Listed = readonly [Listing, readonly Row[]];

export interface Level extends Amount {
  readonly filter: Filter;
  /** Of all parts, also where the filter names one. */
  readonly tally: Tally;
  /** The dollars that a subscription has covered. */
  readonly listPrices: number;
  readonly unpricedTokens: number;
  readonly graph: Graph;
  readonly groups: Readonly<Record<Dimension, readonly Group[]>>;
  /** Those that say something here. The first is the one to open with. */
  readonly listings: ReadonlyMap<Listing, readonly Row[]>;
  readonly leftOut: readonly LeftOut[];
}

export async function levelOf(
  { statements, subfolders }: Pick<History, "statements" | "subfolders">,
  filter: Filter,
  source: Source,
  signal: AbortSignal,
): Promise<Level> {
  const slices = select(statements, filter);
  const tally = await tallyOf(slices, signal);
  const by = (dimension: Dimension): Promise<Group[]> => groupsOf(slices, dimension, filter.part, signal);
  const groups = {
    session: await by("session"),
    project: await by("project"),
    model: await by("model"),
    day: await by("day"),
  };
  const { day: days, model: models } = groups;
  const only = filter.session === undefined ? undefined : slices[0]?.statement;
  const detail = only && (await source.detail(only, filter, signal));
  const parts = partsUnder(tally, filter.part ?? []).map((part) => partRow(part, tally));
  const own: Listed[] = detail
    ? listedInSession(detail, parts, toolOfResults(filter.part), source.isOpen(only) ? undefined : only.path)
    : [["part", parts]];
  // Within a session, a list of one row would only repeat the heading.
  const others = (Object.keys(groups) as Dimension[])
    .filter((dimension) => filter[dimension] === undefined && (!only || groups[dimension].length > 1))
    .map((dimension): Listed => [dimension, groups[dimension].map((group) => groupRow(dimension, group, source))]);

  const counted = new Set(slices.map(({ statement }) => statement));
  const isWhole = Object.keys(filter).every((key) => key === "since");
  return {
    filter,
    tally,
    cost: sum(days.map(({ cost }) => cost)),
    tokens: sum(days.map(({ tokens }) => tokens)),
    listPrices: sum(models.filter(({ key }) => source.isSubscription(key)).map(({ cost }) => cost)),
    unpricedTokens: sum(models.filter(({ cost }) => cost === 0).map(({ tokens }) => tokens)),
    // A single request is not divided into parts.
    graph: detail ? requestGraph(filter.part ? [] : detail.requests) : dayGraph(days, filter, source.now()),
    groups,
    listings: new Map([...own, ...others].filter(([, rows]) => rows.length > 0)),
    // A file that could not be read has no page to be selected by.
    leftOut: leftOutOf(
      statements.filter((each) => counted.has(each) || (isWhole && each.pages.length === 0)),
      isWhole ? subfolders : [],
    ),
  };
}

/** With a `tool`, its results alone. `path` is undefined for the open session. */
function listedInSession(
  detail: SessionDetail,
  parts: readonly Row[],
  tool: string | undefined,
  path: string | undefined,
): Listed[] {
  const results = detail.results
    .filter((result) => tool === undefined || `tool:${result.tool}` === tool)
    .map((result) => resultRow(result, path));
  if (tool) return [["result", results]];
  const prompts = detail.prompts.map((prompt) => promptRow(prompt, path));
  return [
    ["part", parts],
    ["prompt", prompts],
    ["result", results],
  ];
}

/** The filter of the level that a row opens. Within a session only a tool's results can be told apart by part. */
export function narrowed(filter: Filter, by: Filter): Filter {
  const { part, ...rest } = { ...filter, ...by };
  const isKept = part && (by.session === undefined || toolOfResults(part));
  return isKept ? { ...rest, part } : rest;
}

/** `tool:read`, where the part is that tool or its results. */
function toolOfResults([part = "", detail = "results"]: PartPath = []): string | undefined {
  return kindOf(part) === "tool" && detail === "results" ? part : undefined;
}
