import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Options } from "../../config/setting.ts";
import { roomForRequest, tokensIn } from "../../cost/estimate.ts";
import { cacheRates } from "../../cost/payback.ts";
import { bindsThinking, boundThinking } from "../../history/thinking.ts";
import { createBranchReader } from "../../pi/branch-reader.ts";
import type { RequestFacts } from "../../pi/hooks.ts";
import type { Messages } from "../../pi/message-size.ts";
import { frameOf, messageChars } from "../../pi/message-size.ts";
import { warn } from "../../pi/notices.ts";
import { isVirtual } from "../../pi/read-history.ts";
import { ENTRY, ownEntry } from "../../policy/entries.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import { totalChars } from "../../store/summaries.ts";
import { isSwitchedOn } from "../../store/switches.ts";
import { sum } from "../../util/lists.ts";
import { plural } from "../../util/text.ts";
import type { Candidate } from "./conversation.ts";
import { asSent, estimatedTokens, findCandidates, tokensOf } from "./conversation.ts";
import type { Batch, Journal } from "./journal.ts";
import { emptyJournal, extendJournal, storedAs } from "./journal.ts";
import type { Uses } from "./needs.ts";
import type { Terms } from "./settings.ts";
import { termsOf } from "./settings.ts";
import { cacheLoss, worthFolding } from "./timing.ts";
import { Witness } from "./witness.ts";

/** Room for one more full-size result, so that Pi's own check, which comes before ours, finds the window not full. */
const HEADROOM_TOKENS = 13_000;

/** Decides on batches, and applies them to one session's requests. */
export class Folder {
  readonly witness: Witness;
  readonly #session: Uses;
  readonly #read = createBranchReader(emptyJournal, extendJournal);
  #terms: { options: Options; window: number | undefined; value: Terms } | undefined;
  #opensPrompt = false;
  #lastSentAt = 0;

  constructor(session: Uses) {
    this.#session = session;
    this.witness = new Witness(session.appendEntry);
  }

  get isOn(): boolean {
    const snapshot = this.#session.store.getState();
    return (
      isSwitchedOn(snapshot, "fold") &&
      snapshot.catalog.internalTools.has(RECALL_TOOL) &&
      !snapshot.isExcluded(RECALL_TOOL)
    );
  }

  /** Not while another extension keeps the recall tool switched off. */
  get isWorking(): boolean {
    return this.isOn && this.#session.activeTools().includes(RECALL_TOOL);
  }

  journal({ sessionManager }: Pick<ExtensionContext, "sessionManager">): Journal {
    return this.#read(sessionManager);
  }

  /** Under a virtual model, the one that answered last. */
  model(ctx: ExtensionContext): ExtensionContext["model"] {
    const answer = isVirtual(ctx.model) ? this.journal(ctx).answer : undefined;
    return (answer && ctx.modelRegistry.find(answer.provider, answer.model)) ?? ctx.model;
  }

  isBound(ctx: ExtensionContext): boolean {
    const model = this.model(ctx);
    return model !== undefined && bindsThinking(this.journal(ctx).thinking, model);
  }

  /** The blocks of reasoning that the model would lose to an edit of this result. */
  thinkingAfter(ctx: ExtensionContext, id: string | undefined): number {
    const { thinking, byId } = this.journal(ctx);
    const edited = byId.get(id ?? "");
    return edited
      ? Math.min(boundThinking(thinking, this.model(ctx)), this.journal(ctx).thoughts - edited.thoughtsBefore)
      : 0;
  }

  terms(ctx: ExtensionContext): Terms {
    const [{ options }, window] = [this.#session.store.getState(), this.model(ctx)?.contextWindow];
    if (this.#terms?.options !== options || this.#terms.window !== window)
      this.#terms = { options, window, value: termsOf(options, window) };
    return this.#terms.value;
  }

  noticePrompt(): void {
    this.#opensPrompt = true;
  }

  editRequest(messages: Messages, facts: RequestFacts): Messages | undefined {
    this.witness.noticeRequest(this.journal(facts.ctx), messages);
    const edited = this.#edit(messages, facts);
    this.witness.noticeEdit(edited ?? messages);
    return edited;
  }

  #edit(messages: Messages, { places, ctx }: RequestFacts): Messages | undefined {
    const [opensPrompt, lastSentAt] = [this.#opensPrompt, this.#lastSentAt];
    [this.#opensPrompt, this.#lastSentAt] = [false, Date.now()];
    const model = this.isOn ? this.model(ctx) : undefined;
    if (!model) return undefined;
    const [journal, terms] = [this.journal(ctx), this.terms(ctx)];
    const isBound = bindsThinking(journal.thinking, model);
    // With no way to recall them, results come back whole, unless that would not fit or would cost the reasoning.
    if (!this.isWorking)
      return isBound || estimatedTokens(messages) > this.limit(model)
        ? asSent(messages, journal, terms, places)
        : undefined;
    const sent = asSent(messages, journal, terms, places);

    const candidates = (all: boolean): Candidate[] => findCandidates(sent, journal, terms, all);
    const loss = cacheLoss(journal, model, lastSentAt, Date.now());
    const tokens = tokensOf(sent, journal);
    const choose = (): [Batch["cause"], readonly Candidate[]] => {
      const limit = this.limit(model);
      if (isBound)
        return [
          "window",
          tokens > limit && tokensIn(totalChars(candidates(true))) >= tokens - limit ? candidates(true) : [],
        ];
      const headroom = Math.min(HEADROOM_TOKENS, limit / 5);
      const urgent = tokens + headroom > limit ? candidates(true) : [];
      if (tokensIn(totalChars(urgent)) > (tokens > limit ? 0 : headroom / 2)) return [loss ?? "window", urgent];
      // A provider may drop the reasoning of a run whose earlier messages change.
      if (model.reasoning && !opensPrompt && journal.calls.length > 0) return ["saving", []];
      return loss
        ? [loss, candidates(true)]
        : ["saving", worthFolding(candidates(false), journal, cacheRates(model, tokens))];
    };
    return this.#record(ctx, ...choose()) ? asSent(messages, this.journal(ctx), terms, places) : sent;
  }

  /** Whether the conversation, once all that can be is folded, needs no compaction. */
  makesRoom(ctx: ExtensionContext): boolean {
    const model = this.isWorking ? this.model(ctx) : undefined;
    if (!model) return false;
    const { journal, messages, sent, candidates } = this.#survey(ctx);
    const excess = tokensOf(sent, journal) - this.limit(model);
    // Where the provider gives no count, Pi goes by the session's size, of which requests carry only a part.
    if (excess <= 0 && sent.some((message, at) => message !== messages[at])) return true;
    const cause = (!this.isBound(ctx) && cacheLoss(journal, model, this.#lastSentAt, Date.now())) || "window";
    return tokensIn(totalChars(candidates)) >= excess && this.#record(ctx, cause, candidates);
  }

  /** In characters: what is left out of requests while folding is on, what a batch would add to that, and all from the first note on. */
  sizes(ctx: ExtensionContext): { folded: number; foldable: number; fromFirstNote: number; firstId?: string } {
    const { journal, messages, sent, candidates } = this.#survey(ctx);
    const first = sent.findIndex((message, at) => message !== messages[at]);
    return {
      folded: sum(messages.map(messageChars)) - sum(sent.map(messageChars)),
      foldable: this.isBound(ctx) ? 0 : totalChars(candidates),
      firstId: messages[first]?.role === "toolResult" ? storedAs(journal, messages[first])?.id : undefined,
      fromFirstNote: first < 0 ? 0 : sum(sent.slice(first).map((message) => messageChars(message) + frameOf(message))),
    };
  }

  #survey(ctx: ExtensionContext): { journal: Journal; messages: Messages; sent: Messages; candidates: Candidate[] } {
    const [journal, terms, { messages }] = [
      this.journal(ctx),
      this.terms(ctx),
      ctx.sessionManager.buildSessionProjection(),
    ];
    const sent = asSent(messages, journal, terms);
    return { journal, messages, sent, candidates: findCandidates(sent, journal, terms, true) };
  }

  /** The tokens past which Pi compacts, or else past which no room is left for an answer. */
  limit(model: NonNullable<ExtensionContext["model"]>): number {
    if (model.contextWindow <= 0) return Infinity;
    const compactsAt = this.#session.compactsAt(model) ?? 0;
    return compactsAt > 0 ? compactsAt : roomForRequest(model.contextWindow);
  }

  #record(ctx: ExtensionContext, cause: Batch["cause"], candidates: readonly Candidate[]): boolean {
    const oldest = candidates.at(-1);
    if (!oldest) return false;
    this.witness.review(this.journal(ctx));
    const results = candidates.toReversed().map(({ id, note, chars }) => ({ id, note, chars }));
    const rebilledChars = cause === "saving" || cause === "window" ? oldest.rebilledChars : 0;
    this.#session.appendEntry(ownEntry(ENTRY.fold, { results, cause, rebilledChars }));
    const dropped = this.thinkingAfter(ctx, oldest.id);
    if (dropped > 0) {
      const deed = `The window was full, so ${plural(results.length, "old result")} were folded in place of a compaction.`;
      warn(ctx, [`${deed} That drops ${plural(dropped, "thinking block")} of this model's reasoning.`], "");
    }
    return true;
  }
}
