// The newest models bind their reasoning to all that came before it. After an edit of the prompt, the tools or an
// earlier result, the provider drops that reasoning or refuses the request. This is what a branch shows of that.
import { type AssistantMessage, isContextOverflow } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { ENTRY } from "../policy/entries.ts";
import { itemsIn, objectIn } from "../util/json.ts";

/** One model's reasoning on a branch. */
export interface Thinking {
  /** For each block that requests carry, the entry of its answer. */
  sent: string[];
  /** Those of them that the model still gets back. */
  kept: string[];
  /** An answer or a refusal has shown that it binds. */
  hasShownBinding: boolean;
  /** The provider reports each dropped block again with every answer. */
  reportedDrops: number;
  staleRefusals: number;
  /** Its provider has refused our plea to drop stale reasoning. */
  refusesPlea: boolean;
}

const OUR_CHANGES: readonly string[] = [ENTRY.change, ENTRY.activated, ENTRY.fold];

export class ThinkingLog {
  /** We have changed a request on this branch, or the user has had us change its tools. */
  hasOurChanges = false;
  /** In a row, since the last answer. */
  refusals = 0;
  /** Where the provider will not drop stale reasoning, we leave out all of it up to this time. */
  withheldUntil = 0;
  /** The next request goes without the plea, to see whether that was what the provider refused. */
  doubtsPlea = false;
  /** The blocks that the last request lost, and to what. The reply to a command has announced its own. */
  lost: { readonly blocks: number; readonly to: "batch" | "command" | undefined } = { blocks: 0, to: undefined };
  #hasBatch = false;
  #hasCommand = false;
  readonly #models: (Thinking & { readonly provider?: string; readonly id: string })[] = [];

  of({ provider, id }: { readonly provider?: string; readonly id: string }): Thinking {
    const known = this.#models.find((each) => each.id === id && each.provider === provider);
    if (known) return known;
    const thinking = {
      provider,
      id,
      sent: [],
      kept: [],
      hasShownBinding: false,
      reportedDrops: 0,
      staleRefusals: 0,
      refusesPlea: false,
    };
    this.#models.push(thinking);
    return thinking;
  }

  add(entry: SessionEntry): void {
    if (entry.type === "message" && entry.message.role === "assistant") this.#addAnswer(entry.id, entry.message);
    // The summary changes what comes before every block that is kept.
    else if (entry.type === "compaction") this.#forget();
    else if (entry.type === "custom") {
      this.hasOurChanges ||= OUR_CHANGES.includes(entry.customType);
      this.doubtsPlea ||= entry.customType === ENTRY.plea;
      this.#hasCommand ||= entry.customType === ENTRY.change;
      this.#hasBatch ||= entry.customType === ENTRY.fold;
    }
  }

  #addAnswer(id: string, answer: AssistantMessage): void {
    const thinking = this.of({ provider: answer.provider, id: answer.model });
    const refusal = refusalIn(answer);
    this.refusals = refusal ? this.refusals + 1 : 0;
    thinking.refusesPlea ||= refusal === "plea" || (this.doubtsPlea && !isBadRequest(answer));
    this.doubtsPlea = false;
    if (refusal === "stale") this.#addStaleRefusal(thinking, answer);
    if (answer.stopReason === "error" || answer.stopReason === "aborted") return;

    const dropped = droppedThinking(answer);
    const lost = Math.min(thinking.kept.length, Math.max(0, dropped - thinking.reportedDrops));
    // A change drops the latest blocks. Taking it back revives those, and drops the ones that were made since.
    thinking.kept.length -= lost;
    if (dropped < thinking.reportedDrops)
      thinking.kept = thinking.sent.slice(0, Math.max(0, thinking.sent.length - dropped));
    this.lost = { blocks: lost, to: this.#hasCommand ? "command" : this.#hasBatch ? "batch" : undefined };
    this.#hasCommand = false;
    this.#hasBatch = false;
    thinking.hasShownBinding ||= dropped > 0;
    thinking.reportedDrops = dropped;
    for (let left = thoughtsIn(answer); left > 0; left--) {
      thinking.sent.push(id);
      thinking.kept.push(id);
    }
  }

  /** The first refusal has gentler cures: the plea to drop, and taking back a batch that nobody asked for. */
  #addStaleRefusal(thinking: Thinking, { api, timestamp }: AssistantMessage): void {
    const canPlead = api === "anthropic-messages" && !thinking.refusesPlea;
    const hasGentlerCure = thinking.staleRefusals === 0 && (canPlead || this.#hasBatch);
    thinking.hasShownBinding = true;
    thinking.staleRefusals++;
    if (hasGentlerCure) return;
    this.withheldUntil = timestamp;
    this.#forget();
  }

  #forget(): void {
    for (const thinking of this.#models) Object.assign(thinking, { sent: [], kept: [], reportedDrops: 0 });
  }
}

export function thoughtsIn({ content }: AssistantMessage): number {
  return content.filter(({ type }) => type === "thinking").length;
}

/** How many blocks of reasoning the provider kept from the model, because what came before them had changed. */
export function droppedThinking({ diagnostics }: Pick<AssistantMessage, "diagnostics">): number {
  if (!diagnostics) return 0;
  const reports = itemsIn(diagnostics)
    .map(objectIn)
    .filter(({ type }) => String(type).endsWith("_input_transformations"));
  const changes = reports.flatMap(({ details }) => itemsIn(objectIn(details).transformations)).map(objectIn);
  const drops = changes.filter(({ type }) => type === "thinking_dropped" || type === "reasoning");
  return drops.filter(({ reason = "prefix" }) => String(reason).includes("prefix")).length;
}

/** What a request was refused for: reasoning that is `stale`, or our `plea` to drop such reasoning. */
export function refusalIn({ stopReason, errorMessage = "" }: AssistantMessage): "stale" | "plea" | undefined {
  if (stopReason !== "error") return undefined;
  if (/bound to a different|invalid \W?signature\W? in \W?thinking/i.test(errorMessage)) return "stale";
  return /block_binding|thinking-binding-controls/.test(errorMessage) ? "plea" : undefined;
}

/** The provider has refused the request itself, for a cause that we cannot tell from its words. */
export function isBadRequest(answer: AssistantMessage): boolean {
  const isRefused = answer.stopReason === "error" && /\b400\b/.test(answer.errorMessage ?? "");
  return isRefused && refusalIn(answer) === undefined && !isContextOverflow(answer);
}
