import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { CONCEALED_ENTRY } from "../../../policy/concealed.ts";
import { dataOf, ENTRY } from "../../../policy/entries.ts";
import { listed, plural } from "../../../util/text.ts";

export interface SessionUsage {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly cost: number;
}

export interface CacheLoss {
  /** Counted from 1 on this branch. */
  readonly request: number;
  readonly at: string;
  readonly tokens: number;
  readonly cause: string | null;
}

/** Providers cache in blocks, and nothing shorter than this. */
const FEWEST_LOST_TOKENS = 1_024;
const USUAL_CACHE_SECONDS = 300;

/** As Pi's `/session` adds it up: every branch, with summaries, cache warming and what tools spent. */
export function totalUsage(entries: readonly SessionEntry[]): SessionUsage {
  const total = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0 };
  for (const entry of entries) {
    const { usage } = (entry.type === "message" ? entry.message : entry) as Partial<Pick<AssistantMessage, "usage">>;
    if (!usage) continue;
    for (const key of ["input", "output", "cacheRead", "cacheWrite"] as const) total[key] += usage[key] ?? 0;
    total.cost += usage.cost?.total ?? 0;
  }
  return total;
}

/** The requests that read much less from the cache than the one before had put there. None if the provider never says. */
export function cacheLosses(branch: readonly SessionEntry[], cacheSeconds = USUAL_CACHE_SECONDS): CacheLoss[] {
  const losses: CacheLoss[] = [];
  let last: { answer: AssistantMessage; at: number } | undefined;
  let [request, isReported] = [0, false];
  for (const [at, entry] of branch.entries()) {
    if (entry.type !== "message" || entry.message.role !== "assistant" || promptTokens(entry.message) === 0) continue;
    const answer = entry.message;
    request++;
    isReported ||= answer.usage.cacheRead + answer.usage.cacheWrite > 0;
    const shared = last ? Math.min(promptTokens(last.answer), promptTokens(answer)) : 0;
    const tokens = shared - answer.usage.cacheRead;
    if (last && tokens > Math.max(FEWEST_LOST_TOKENS, shared / 10)) {
      const isSameModel = last.answer.provider === answer.provider && last.answer.model === answer.model;
      const cause = isSameModel
        ? causeAmong(branch.slice(last.at, at), answer.timestamp, cacheSeconds)
        : "the model changed";
      losses.push({ request, at: entry.timestamp, tokens, cause });
    }
    last = { answer, at };
  }
  return isReported ? losses : [];
}

function promptTokens({ usage }: AssistantMessage): number {
  return usage ? usage.input + usage.cacheRead + usage.cacheWrite : 0;
}

/** `entries` starts with the answer before. */
function causeAmong(entries: readonly SessionEntry[], sentAt: number, cacheSeconds: number): string | null {
  const patches = entries.flatMap((entry) =>
    entry.type === "message" && entry.message.role === "system" ? entry.message : [],
  );
  const own = (type: string): unknown[] =>
    entries.flatMap((entry) => (entry.type === "custom" && entry.customType === type ? [entry.data] : []));
  const commands = own(ENTRY.change).flatMap((data) => dataOf(ENTRY.change, data).command ?? []);
  const used = entries.findLast((entry) => entry.type === "usage" && entry.kind === "cache_warm") ?? entries[0];
  const idle = (sentAt - Date.parse(used?.timestamp ?? "")) / 1000;
  if (entries.some(({ type }) => type === "compaction")) return "the conversation was compacted";
  const hasToolChange = patches.some(({ toolsAdded, toolsRemoved }) => toolsAdded?.length || toolsRemoved?.length);
  if (hasToolChange || own(CONCEALED_ENTRY).length > 0)
    return `the tools changed${commands.length > 0 ? ` (${listed(commands, 2)})` : ""}`;
  if (idle > cacheSeconds) return `it expired, after ${plural(Math.round(idle / 60), "idle minute")}`;
  if (patches.length > 0) return "the prompt changed";
  if (own(ENTRY.fold).length > 0) return "old results were folded";
  return entries.some(({ type }) => type === "context_edit") ? "an extension edited the conversation" : null;
}
