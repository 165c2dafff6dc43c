// One session, request by request. Its text is read only now, as no statement holds any.
import { contentText } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { audit } from "../../archive/audit.ts";
import type { Basis } from "../../archive/basis.ts";
import { tokensOf } from "../../archive/journal.ts";
import { type Amount, keysIn, type Page, type Statement } from "../../archive/statement.ts";
import { isResult, subjectOf } from "../../history/results.ts";
import type { StoredSession } from "../../history/stored-session.ts";
import { usageOf } from "../../history/usage.ts";
import { skillInvokedBy } from "../../policy/skill-uses.ts";
import { objectIn } from "../../util/json.ts";
import { excerpt } from "../../util/text.ts";
import { type Filter, pageTest } from "./selection.ts";
import { dearestFirst } from "./tally.ts";

export interface Request extends Amount {
  readonly at: number;
  readonly events: Page["events"];
}

/** With all that was billed until the next one. */
export interface Prompt extends Amount {
  readonly entry: string | undefined;
  readonly text: string;
  requests: number;
}

/** With every request that carried it. */
export interface CarriedResult extends Amount {
  readonly entry: string;
  readonly tool: string;
  readonly subject: string;
}

export interface SessionDetail {
  readonly requests: readonly Request[];
  readonly prompts: readonly Prompt[];
  readonly results: readonly CarriedResult[];
}

const PROMPT_CHARS = 200;

export async function detailOf(
  session: StoredSession,
  statement: Statement,
  filter: Filter,
  { basis, signal }: { readonly basis: Basis; readonly signal?: AbortSignal },
): Promise<SessionDetail> {
  const test = pageTest(filter);
  const keeps = (page: Page): boolean => test(statement, page);
  const copied = new Set(keysIn(statement.copied));
  const promptBehind = promptsOf(session.entries);
  const requests: Request[] = [];
  const prompts = new Set<Prompt>();
  const results = new Map<string, CarriedResult>();
  await audit(session, {
    basis,
    signal,
    skipsReplays: true,
    isCopy: (key) => copied.has(key),
    onBilled(entry, page) {
      const prompt = promptBehind.get(entry.id);
      const usage = usageOf(entry);
      if (!prompt || !usage || !keeps(page)) return;
      prompts.add(prompt);
      prompt.cost += usage.cost.total;
      prompt.tokens += tokensOf(usage);
      prompt.requests += entry.type === "message" && entry.message.role === "assistant" ? 1 : 0;
    },
    onStep({ turn: { answer, gap, endedAt }, compaction }, page, lost) {
      const events = { losses: lost ? 1 : 0, batches: gap.batches.length, compactions: compaction ? 1 : 0 };
      if (keeps(page))
        requests.push({ at: endedAt, cost: answer.usage.cost.total, tokens: tokensOf(answer.usage), events });
    },
    onItem(item, { cost, tokens }, page) {
      if (!isResult(item) || !keeps(page)) return;
      const { id: entry, ran } = item;
      const result = results.get(entry) ?? { entry, tool: ran[0].tool, subject: subjectOf(item), cost: 0, tokens: 0 };
      results.set(entry, result);
      result.cost += cost;
      result.tokens += tokens;
    },
  });
  return {
    requests: requests.sort((a, b) => a.at - b.at),
    prompts: [...prompts].sort(dearestFirst),
    results: [...results.values()].sort(dearestFirst),
  };
}

/** By entry, the last prompt on its branch. */
function promptsOf(entries: readonly SessionEntry[]): Map<string, Prompt> {
  const unpaid = (entry: string | undefined, text: string): Prompt => ({
    entry,
    text,
    cost: 0,
    tokens: 0,
    requests: 0,
  });
  const none = unpaid(undefined, "(before any prompt)");
  const behind = new Map<string, Prompt>();
  for (const entry of entries) {
    const message = entry.type === "message" && entry.message.role === "user" ? entry.message : undefined;
    const skill = skillInvokedBy(objectIn(message));
    const text = message && (skill ? `/skill:${skill}` : excerpt(contentText(message.content), PROMPT_CHARS));
    behind.set(entry.id, message ? unpaid(entry.id, text || "(no text)") : (behind.get(entry.parentId ?? "") ?? none));
  }
  return behind;
}
