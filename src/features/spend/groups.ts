// The bill, or one part of it, by project, model, session or day.
import { type Amount, addCount, type Event, noEvents, type Page, type Statement } from "../../archive/statement.ts";
import { sum } from "../../util/lists.ts";
import { eachInTurn } from "../../util/pace.ts";
import { isUnder, type PartPath, pathOf } from "./parts.ts";
import { type Dimension, keyIn, type Slice } from "./selection.ts";
import { dearestFirst } from "./tally.ts";

export interface Group extends Amount {
  readonly key: string;
  requests: number;
  readonly sessions: Set<Statement>;
  readonly events: Record<Event, number>;
}

/** The dearest first. */
export async function groupsOf(
  slices: readonly Slice[],
  dimension: Dimension,
  part?: PartPath,
  signal?: AbortSignal,
): Promise<Group[]> {
  const groups = new Map<string, Group>();
  const amountIn = part ? partMeter(part) : wholeOf;
  const addSlice = ({ statement, pages }: Slice): void => {
    for (const page of pages) {
      const { cost, tokens } = amountIn(page, statement);
      if (part && cost === 0 && tokens === 0) continue;
      const key = keyIn(dimension, statement, page);
      const group = groups.get(key) ?? newGroup(key);
      groups.set(key, group);
      group.cost += cost;
      group.tokens += tokens;
      group.requests += page.requests;
      group.sessions.add(statement);
      for (const [event, count] of Object.entries(page.events)) addCount(group.events, event, count);
    }
  };
  await eachInTurn(slices, addSlice, signal);
  return [...groups.values()].sort(dearestFirst);
}

function newGroup(key: string): Group {
  return { key, cost: 0, tokens: 0, requests: 0, sessions: new Set(), events: noEvents() };
}

function wholeOf({ usage, tokens }: Page): Amount {
  return { cost: usage.cost, tokens };
}

function partMeter(part: PartPath): (page: Page, statement: Statement) => Amount {
  const within = <Value>(table: Readonly<Record<string, Value>>): Value[] =>
    Object.entries(table).flatMap(([key, value]) => (isUnder(pathOf(key), part) ? [value] : []));
  const charsByHead = new Map<string, number>();
  return (page, { heads }) => {
    const amounts = within(page.parts);
    for (const { id, parts } of heads) {
      const chars = charsByHead.get(id) ?? sum(within(parts));
      charsByHead.set(id, chars);
      const { cost = 0, tokens = 0 } = page.heads[id] ?? {};
      amounts.push({ cost: cost * chars, tokens: tokens * chars });
    }
    return { cost: sum(amounts.map(({ cost }) => cost)), tokens: sum(amounts.map(({ tokens }) => tokens)) };
  };
}
