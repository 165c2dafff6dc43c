// Makes the statement of a session: its journal, and then a walk along each branch that divides and replays the bill.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { Account } from "../cost/account.ts";
import { CacheWatch, type LostCache } from "../cost/cache-losses.ts";
import type { Step } from "../cost/step.ts";
import type { StoredSession } from "../history/stored-session.ts";
import { Timeline } from "../history/timeline.ts";
import { LIMITS } from "../policy/limits.ts";
import { sum } from "../util/lists.ts";
import { inTurns } from "../util/pace.ts";
import { Attribution, type OnItem } from "./attribution.ts";
import { type Basis, outlineOf } from "./basis.ts";
import { HeadWatch } from "./heads.ts";
import { Journal } from "./journal.ts";
import { Levers } from "./levers.ts";
import { OTHER } from "./shares.ts";
import { addAmount, type Head, type Page, type Statement } from "./statement.ts";

export interface AuditOptions {
  readonly basis: Basis;
  readonly signal?: AbortSignal;
  /** Whether another session counts the billed entry with this key. */
  readonly isCopy?: (key: string) => boolean;
  /** For a caller that wants no savings. */
  readonly skipsReplays?: boolean;
  /** These hear of single entries, requests and messages, which a statement only adds up. */
  readonly onBilled?: (entry: SessionEntry, page: Page) => void;
  readonly onStep?: (step: Step, page: Page, lost: LostCache | undefined) => void;
  readonly onItem?: OnItem;
}

export type Audit = Pick<Statement, "pages" | "heads" | "billed" | "copied" | "flaws">;

export async function audit(session: StoredSession, options: AuditOptions): Promise<Audit> {
  const journal = new Journal(session, options.isCopy ?? (() => false));
  const heads = new Map<string, Head>();
  await inTurns(readAll(session, journal, heads, options), options.signal);
  const { pages } = journal;
  const [billed, copied] = [journal.billed.join("\n"), journal.copied.join("\n")];
  for (const page of pages) bookRest(page, heads);
  return { pages, heads: [...heads.values()], billed, copied, flaws: Object.fromEntries(session.flaws) };
}

function* readAll(
  session: StoredSession,
  journal: Journal,
  heads: Map<string, Head>,
  options: AuditOptions,
): Generator<void> {
  for (const entry of session.entries) {
    journal.add(entry);
    const page = options.onBilled && journal.pageOf.get(entry.id);
    if (page) options.onBilled?.(entry, page);
    yield;
  }
  // Each branch is walked from the root, and books what no earlier one has.
  const unbooked = new Map(journal.pageOf);
  let walked = 0;
  for (const leaf of session.leaves()) {
    const branch = session.branch(leaf.id);
    walked += branch.length;
    if (walked > LIMITS.branchEntries) return session.notice("undivided");
    yield;
    if (!branch.some(({ id, type }) => type === "message" && unbooked.has(id))) continue;
    try {
      yield* walk(branch, unbooked, heads, options);
    } catch {
      // An entry has a shape that no Pi writes. The journal has its bill all the same.
      session.notice("undivided");
    }
    for (const { id } of branch) unbooked.delete(id);
  }
}

function* walk(
  branch: readonly SessionEntry[],
  unbooked: ReadonlyMap<string, Page>,
  heads: Map<string, Head>,
  options: AuditOptions,
): Generator<void> {
  const outline = outlineOf(branch, options.basis);
  const timeline = new Timeline();
  const account = new Account(timeline, outline.world);
  const headWatch = new HeadWatch(timeline.head);
  const cacheWatch = new CacheWatch();
  const attribution = new Attribution(options.onItem);
  const levers = options.skipsReplays ? undefined : new Levers(account, outline);
  let page: Page | undefined;
  for (const entry of branch) {
    // This is the branch's first request of its own.
    timeline.gap.isBranched ||= !page && unbooked.has(entry.id) && timeline.turns.length > 0;
    headWatch.add(entry);
    timeline.extend([entry]);
    const step = account.takeTurn();
    if (!step) continue;
    const { head } = headWatch;
    const lost = cacheWatch.take(step);
    page = unbooked.get(entry.id);
    attribution.take(account, head, lost, page);
    levers?.take(page);
    if (page) {
      if (head) heads.set(head.id, head);
      page.events.losses += lost ? 1 : 0;
      page.events.batches += step.turn.gap.batches.length;
      options.onStep?.(step, page, lost);
    }
    yield;
  }
  attribution.settle();
  account.catchUp(account.steps.at(-1)?.tariff.model);
  levers?.take(page, true);
}

/** Whatever could not be divided, so that the parts always add up to what was recorded. */
function bookRest(page: Page, heads: ReadonlyMap<string, Head>): void {
  const rest = { cost: page.usage.cost, tokens: page.tokens };
  const take = (cost: number, tokens: number): void => {
    rest.cost -= cost;
    rest.tokens -= tokens;
  };
  for (const { cost, tokens } of Object.values(page.parts)) take(cost, tokens);
  for (const [id, { cost, tokens }] of Object.entries(page.heads)) {
    const chars = sum(Object.values(heads.get(id)?.parts ?? {}));
    take(cost * chars, tokens * chars);
  }
  if (Math.abs(rest.cost) > 1e-9 || Math.abs(rest.tokens) >= 0.5) addAmount(page.parts, OTHER, rest.cost, rest.tokens);
}
