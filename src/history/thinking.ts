// What a branch shows of each model's reasoning: how much of it still holds, and whether the model binds it.
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { droppedThinking, isKnownToBind, refusalIn } from "../cost/binding.ts";
import type { Model } from "../cost/wire.ts";
import { ENTRY } from "../policy/entries.ts";

/** One model's reasoning on a branch. */
export interface Thinking {
  /** The blocks that the model still gets back. */
  blocks: number;
  /** An answer or a refusal has shown that it binds. */
  hasShownBinding: boolean;
  /** The provider reports each dropped block again with every answer. */
  reportedDrops: number;
  staleRefusals: number;
  /** Its provider has refused our plea to drop stale reasoning. */
  refusesPlea: boolean;
  /** Where the provider will not drop stale reasoning, we leave out all of it up to this time. */
  withheldUntil: number;
}

export interface ThinkingLog {
  readonly byModel: Map<string, Thinking>;
  /** We have changed a request on this branch, or the user has had us change its tools. */
  hasOurChanges: boolean;
  /** Since the last answer. */
  refusals: number;
  hasBatch: boolean;
  /** What the last request lost to a batch, on a model that only then showed that it binds. */
  lostUnawares: number;
}

const OUR_CHANGES: readonly string[] = [ENTRY.change, ENTRY.activated, ENTRY.fold];

export function emptyThinkingLog(): ThinkingLog {
  return { byModel: new Map(), hasOurChanges: false, refusals: 0, hasBatch: false, lostUnawares: 0 };
}

export function extendThinkingLog(log: ThinkingLog, entries: readonly SessionEntry[]): ThinkingLog {
  for (const entry of entries) {
    if (entry.type === "message" && entry.message.role === "assistant") addAnswer(log, entry.message);
    else if (entry.type === "custom") {
      log.hasOurChanges ||= OUR_CHANGES.includes(entry.customType);
      log.hasBatch ||= entry.customType === ENTRY.fold;
    } else if (entry.type === "compaction") {
      // The summary changes what comes before every block that is kept.
      for (const thinking of log.byModel.values()) Object.assign(thinking, { blocks: 0, reportedDrops: 0 });
    }
  }
  return log;
}

export function thinkingOf({ byModel }: ThinkingLog, { provider, id }: Pick<Model, "provider" | "id">): Thinking {
  const key = `${provider}/${id}`;
  const thinking = byModel.get(key) ?? {
    blocks: 0,
    hasShownBinding: false,
    reportedDrops: 0,
    staleRefusals: 0,
    refusesPlea: false,
    withheldUntil: 0,
  };
  byModel.set(key, thinking);
  return thinking;
}

export function bindsThinking(log: ThinkingLog, model: Model): boolean {
  return thinkingOf(log, model).hasShownBinding || isKnownToBind(model);
}

/** The blocks that an edit of the prompt or the tools would cost this model. */
export function boundThinking(log: ThinkingLog, model: Model | undefined): number {
  return model && bindsThinking(log, model) ? thinkingOf(log, model).blocks : 0;
}

function addAnswer(log: ThinkingLog, answer: AssistantMessage): void {
  const thinking = thinkingOf(log, { provider: answer.provider, id: answer.model });
  const refusal = refusalIn(answer);
  log.refusals = refusal ? log.refusals + 1 : 0;
  if (refusal === "plea") thinking.refusesPlea = true;
  if (refusal === "stale") addStaleRefusal(log, thinking, answer);
  if (answer.stopReason === "error" || answer.stopReason === "aborted") return;

  const dropped = droppedThinking(answer);
  const lost = Math.min(thinking.blocks, Math.max(0, dropped - thinking.reportedDrops));
  log.lostUnawares = log.hasBatch && !thinking.hasShownBinding ? lost : 0;
  log.hasBatch = false;
  thinking.hasShownBinding ||= dropped > 0;
  thinking.reportedDrops = dropped;
  thinking.blocks += answer.content.filter(({ type }) => type === "thinking").length - lost;
}

/** The first refusal has gentler cures: the plea to drop, and taking back a batch that nobody asked for. */
function addStaleRefusal(log: ThinkingLog, thinking: Thinking, { api, timestamp }: AssistantMessage): void {
  const canPlead = api === "anthropic-messages" && !thinking.refusesPlea;
  const hasGentlerCure = thinking.staleRefusals === 0 && (canPlead || log.hasBatch);
  thinking.hasShownBinding = true;
  thinking.staleRefusals++;
  if (!hasGentlerCure) Object.assign(thinking, { blocks: 0, reportedDrops: 0, withheldUntil: timestamp });
}
