// The first reading of a session: what each entry was billed, on which day and to which model, and what was called.
// It asks nothing of the entries' order, so the total holds even where the bill cannot be divided.
import type { Usage } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Message } from "../history/item.ts";
import type { StoredSession } from "../history/stored-session.ts";
import { promptTokens } from "../history/turn.ts";
import { addUsage, countedOnce, isCountedTwice, usageOf } from "../history/usage.ts";
import { calledTools } from "../policy/calls.ts";
import { skillUseReader } from "../policy/skill-uses.ts";
import { objectIn } from "../util/json.ts";
import { localDay, midnight } from "../util/text.ts";
import { SkillFiles } from "./skill-files.ts";
import { addAmount, addCount, newPage, type Page, partKey } from "./statement.ts";

const NO_MODEL = "unknown";

export class Journal {
  readonly pages: Page[] = [];
  /** By its entry, the page of each billed entry that this session counts. */
  readonly pageOf = new Map<string, Page>();
  readonly billed: string[] = [];
  readonly copied: string[] = [];
  readonly #session: StoredSession;
  readonly #isCopy: (key: string) => boolean;
  #model = NO_MODEL;
  #day = { name: "", from: 0, until: 0 };
  /** That of the last answer. Undefined if it is a copy, as its results then are too. */
  #page: Page | undefined;
  readonly #unanswered = new Set<string>();
  readonly #skillFiles = new SkillFiles();
  readonly #skillsUsedIn = skillUseReader((path) => this.#skillFiles.skillAt(path));
  /** A prompt has no page, so a skill that it invokes waits here for the answer. */
  readonly #skillsUsed: string[] = [];

  constructor(session: StoredSession, isCopy: (key: string) => boolean) {
    this.#session = session;
    this.#isCopy = isCopy;
  }

  add(entry: SessionEntry): void {
    const message = entry.type === "message" ? entry.message : undefined;
    const usage = usageOf(entry);
    if (message?.role === "assistant") this.#addAnswer(entry, message, usage);
    else if (usage || entry.type === "compaction") this.#addOther(entry, usage);
    if (message?.role === "toolResult") this.#addResult(message);
    if (message) this.#addSkillUses(message);
  }

  #addSkillUses(message: Message): void {
    if (message.role === "system") this.#skillFiles.learnFrom(objectIn(message));
    this.#skillsUsed.push(...this.#skillsUsedIn(objectIn(message)));
    if (message.role !== "assistant" && message.role !== "toolResult") return;
    for (const name of this.#skillsUsed.splice(0)) if (this.#page) addCount(this.#page.skillUses, name);
  }

  #addAnswer(entry: SessionEntry, answer: Extract<Message, { role: "assistant" }>, usage: Usage | undefined): void {
    this.#model = answer.model ? `${answer.provider}/${answer.model}` : NO_MODEL;
    const page = this.#bill(entry, this.#model, usage);
    this.#page = page;
    this.#unanswered.clear();
    if (!page) return;
    const hasFailed = answer.stopReason === "error" || answer.stopReason === "aborted";
    const isCounted = promptTokens(usage) > 0 || (usage?.cost.total ?? 0) > 0;
    if (isCounted || !hasFailed) page.requests++;
    if (!isCounted && !hasFailed) this.#session.notice("no-usage");
    // Counted here, because a call that Pi was killed in has no result.
    for (const call of answer.content.filter((part) => part.type === "toolCall")) {
      this.#unanswered.add(call.id);
      addCount(page.calls, call.name);
    }
  }

  #addResult(result: Extract<Message, { role: "toolResult" }>): void {
    const isCounted = this.#unanswered.delete(result.toolCallId);
    if (!this.#page || (isCounted && !objectIn(result).nestedCalls)) return;
    for (const tool of calledTools({ ...result, toolName: isCounted ? undefined : result.toolName }))
      addCount(this.#page.calls, tool);
  }

  #addOther(entry: SessionEntry, usage: Usage | undefined): void {
    const model = entry.type === "usage" && entry.model ? `${entry.provider}/${entry.model}` : this.#model;
    const page = this.#bill(entry, model, usage);
    if (page && entry.type === "compaction") page.events.compactions++;
    if (page && usage) addAmount(page.parts, keyOf(entry), usage.cost.total, tokensOf(usage));
  }

  #pageAt(time: number, model: string): Page {
    if (time < this.#day.from || time >= this.#day.until)
      this.#day = { name: localDay(time), from: midnight(time, 0), until: midnight(time, 1) };
    const { name } = this.#day;
    const known = this.pages.findLast((page) => page.day === name && page.model === model);
    if (!known) this.pages.push(newPage(name, model));
    return known ?? (this.pages.at(-1) as Page);
  }

  #bill({ id, timestamp }: SessionEntry, model: string, usage: Usage | undefined): Page | undefined {
    const time = Date.parse(timestamp);
    // A fork keeps both. The end of the time is enough to tell two entries with one id apart.
    const key = `${id}.${time % 1e6}`;
    const isCopy = this.#isCopy(key);
    (isCopy ? this.copied : this.billed).push(key);
    if (isCopy) return undefined;
    const page = this.#pageAt(time, model);
    this.pageOf.set(id, page);
    if (!usage) return page;
    addUsage(page.usage, usage, usage.cost.total);
    page.tokens += tokensOf(usage);
    if (isCountedTwice(usage)) this.#session.notice("counted-twice");
    return page;
  }
}

export function tokensOf(usage: Usage): number {
  return promptTokens(countedOnce(usage)) + usage.output;
}

function keyOf(entry: SessionEntry): string {
  if (entry.type === "compaction" || entry.type === "branch_summary") return partKey("summaries", "written");
  if (entry.type === "message" && entry.message.role === "toolResult")
    return partKey(`tool:${entry.message.toolName}`, "model");
  return partKey(entry.type === "usage" && entry.kind === "cache_warm" ? "warming" : "extensions");
}
