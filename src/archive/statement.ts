// What one session was billed, and on what. The index keeps these, so they hold names and figures and no text.
import type { Flaw, Header } from "../history/stored-session.ts";
import { noUsage, type SessionUsage } from "../history/usage.ts";

export interface Amount {
  /** Dollars. */
  cost: number;
  tokens: number;
}

/** By name. A name may be any word, `constructor` too, so read one with `Object.entries` or `Object.hasOwn`. */
export type Table<Value> = Record<string, Value>;

/** The prompt and the tools, as some requests carried them. */
export interface Head {
  /** The same for the same content, in any session. */
  readonly id: string;
  /** The characters of each part. */
  readonly parts: Table<number>;
  /** The characters that the declarations of the tools on demand would have had. */
  readonly onDemandChars: number;
  /** The tools that we had switched off. */
  readonly off: readonly string[];
  /** The tools and servers that only a list in the prompt names. */
  readonly listed: readonly string[];
}

/** A saving, and its price in other terms. */
export interface Gain extends Amount {
  results: number;
  compactions: number;
}

/** `would` is for the requests that went without it, and `has` for those that went with it. */
export type Lever = Record<"would" | "has", Gain>;

/** One model's share of one day of a session. */
export interface Page {
  /** Local, such as `2026-03-02`. */
  readonly day: string;
  readonly model: string;
  readonly usage: SessionUsage;
  /** Those of `usage`, with what a server reported twice counted once. */
  tokens: number;
  requests: number;
  /** By `partKey`, all but the head. */
  readonly parts: Table<Amount>;
  /** By its id, what one character of each head came to. */
  readonly heads: Table<Amount>;
  /** What lost caches added to that. The part `lost` counts it, so this only tells what a smaller head would save. */
  readonly headLosses: Table<Amount>;
  readonly calls: Table<number>;
  readonly skillUses: Table<number>;
  /** What it would have cost to look each tool up before its first call. Under `toolbox`, what lookups did cost. */
  readonly lookups: Table<Amount>;
  readonly events: Record<Event, number>;
  readonly fold: Lever;
  readonly cap: Lever;
}

export type Event = "losses" | "batches" | "compactions";

export interface Statement extends Header {
  readonly path: string;
  readonly pages: readonly Page[];
  readonly heads: readonly Head[];
  /** The keys of its billed entries, and of those that it copied from a session which counts them. One a line. */
  readonly billed: string;
  readonly copied: string;
  readonly flaws: Partial<Record<Flaw, number>>;
  /** Why a part of its file, or all, could not be read. */
  readonly damage?: string;
  /** The byte at which the line with its title starts. */
  readonly titleAt?: number;
}

/** Of `billed` or `copied`, which are one text each because a month has 100,000 of these and they are seldom read. */
export function keysIn(lines: string): string[] {
  return lines === "" ? [] : lines.split("\n");
}

/** A part is such as `tool:read` or `thinking`, and its `detail` such as `results`. */
export function partKey(part: string, detail = ""): string {
  return `${part}\n${detail}`;
}

export function splitKey(key: string): [part: string, detail: string] {
  const at = key.lastIndexOf("\n");
  return [key.slice(0, at), key.slice(at + 1)];
}

export function declarationKey(tool: string): string {
  return partKey(`tool:${tool}`, "declaration");
}

/** The tools that a head declares or lists, and as `skill:<name>` the skills that it describes. */
export function sentIn({ parts, listed }: Head): string[] {
  const named = Object.keys(parts)
    .map(splitKey)
    .flatMap(([part, detail]) => (detail === "declaration" ? nameIn(part) : detail === "listing" ? part : []));
  return [...named, ...listed];
}

/** `read`, of `tool:read`. */
export function nameIn(part: string): string {
  return part.slice(part.indexOf(":") + 1);
}

export function newTable<Value>(): Table<Value> {
  return Object.create(null);
}

export function addAmount(table: Table<Amount>, key: string, cost: number, tokens: number): void {
  table[key] ??= { cost: 0, tokens: 0 };
  table[key].cost += cost;
  table[key].tokens += tokens;
}

export function addCount(table: Table<number>, key: string, count = 1): void {
  table[key] = (table[key] ?? 0) + count;
}

export function noGain(): Gain {
  return { cost: 0, tokens: 0, results: 0, compactions: 0 };
}

export function addGain(total: Gain, gain: Gain): void {
  total.cost += gain.cost;
  total.tokens += gain.tokens;
  total.results += gain.results;
  total.compactions += gain.compactions;
}

export function noEvents(): Page["events"] {
  return { losses: 0, batches: 0, compactions: 0 };
}

export function newPage(day: string, model: string): Page {
  return {
    day,
    model,
    usage: noUsage(),
    tokens: 0,
    requests: 0,
    parts: newTable(),
    heads: newTable(),
    headLosses: newTable(),
    calls: newTable(),
    skillUses: newTable(),
    lookups: newTable(),
    events: noEvents(),
    fold: { would: noGain(), has: noGain() },
    cap: { would: noGain(), has: noGain() },
  };
}
