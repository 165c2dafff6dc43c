// What the account hands to a replay.
import type { Turn } from "../history/turn.ts";
import type { Bill } from "./bill.ts";
import type { Loss } from "./cache.ts";
import type { Line } from "./conversation.ts";
import type { Recount } from "./count.ts";
import type { Tariff, Tokens } from "./tariff.ts";

export interface RecordedCompaction {
  readonly firstKept: number;
  readonly summary: Line;
  readonly bill: Bill;
  /** The window was not full, so the user asked for it. */
  readonly isAsked: boolean;
}

/** One turn, with all that a replay needs to take it another way. */
export interface Step {
  readonly turn: Turn;
  readonly tariff: Tariff;
  readonly usage: Tokens;
  readonly bill: Bill;
  /** The lines that the request gained, as they were counted then. */
  readonly added: readonly Line[];
  /** The prompt and the tools, less our recall tool. */
  readonly head: number;
  readonly compaction: RecordedCompaction | undefined;
  readonly recount: Recount;
  /** The tokens of the request before. */
  readonly cached: number;
  /** The provider is known to keep a cache. */
  readonly hasCache: boolean;
  /** Why the cache would have been lost with no edit of ours. */
  readonly loss: Loss | undefined;
  /** An edit of ours or a compaction changed what had been sent. */
  readonly isChanged: boolean;
  /** What it paid for again on that account. */
  readonly rebilled: number;
}
