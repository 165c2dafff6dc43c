import { sep } from "node:path";
import type { BeforeAgentStartEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Options } from "../../config/setting.ts";
import { roomForRequest, tokensIn } from "../../cost/estimate.ts";
import { cacheRates } from "../../cost/payback.ts";
import { createBranchReader } from "../../pi/branch-reader.ts";
import type { RequestFacts } from "../../pi/hooks.ts";
import type { Messages } from "../../pi/message-size.ts";
import { frameOf, messageChars } from "../../pi/message-size.ts";
import { isVirtual } from "../../pi/read-history.ts";
import { ENTRY, ownEntry } from "../../policy/entries.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import { totalChars } from "../../store/summaries.ts";
import { isSwitchedOn } from "../../store/switches.ts";
import { sum } from "../../util/lists.ts";
import type { Candidate } from "./conversation.ts";
import { asSent, estimatedTokens, findCandidates, tokensOf } from "./conversation.ts";
import type { Batch, Journal } from "./journal.ts";
import { emptyJournal, extendJournal } from "./journal.ts";
import type { Uses } from "./needs.ts";
import type { Terms } from "./settings.ts";
import { termsOf } from "./settings.ts";
import { cacheLoss, worthFolding } from "./timing.ts";

/** Room for one more full-size result, so that Pi's own check, which comes before ours, finds the window not full. */
const HEADROOM_TOKENS = 13_000;

/** Decides on batches, and applies them to one session's requests. */
export class Folder {
  readonly #session: Uses;
  readonly #read = createBranchReader(emptyJournal, extendJournal);
  #skills: ReadonlySet<string> = new Set();
  #terms: { options: Options; window: number | undefined; value: Terms } | undefined;
  #opensPrompt = false;
  #lastSentAt = 0;

  constructor(session: Uses) {
    this.#session = session;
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

  terms(ctx: ExtensionContext): Terms {
    const [{ options }, window] = [this.#session.store.getState(), this.model(ctx)?.contextWindow];
    if (this.#terms?.options !== options || this.#terms.window !== window)
      this.#terms = { options, window, value: termsOf(options, window) };
    return this.#terms.value;
  }

  noticePrompt({ systemPromptOptions: { skills = [] } }: BeforeAgentStartEvent): void {
    this.#opensPrompt = true;
    // The model may give the path from anywhere, so its last two parts have to do.
    this.#skills = new Set(skills.map(({ filePath }) => filePath.split(sep).slice(-2).join(sep)));
  }

  editRequest(messages: Messages, { places, ctx }: RequestFacts): Messages | undefined {
    const [opensPrompt, lastSentAt] = [this.#opensPrompt, this.#lastSentAt];
    [this.#opensPrompt, this.#lastSentAt] = [false, Date.now()];
    const model = this.isOn ? this.model(ctx) : undefined;
    if (!model) return undefined;
    const [journal, terms] = [this.journal(ctx), this.terms(ctx)];
    // With no way to recall them, results come back whole, unless folded is all that fits.
    if (!this.isWorking)
      return estimatedTokens(messages) > this.limit(model) ? asSent(messages, journal, terms, places) : undefined;
    const sent = asSent(messages, journal, terms, places);

    const candidates = (all: boolean): Candidate[] => findCandidates(sent, journal, terms, this.#skills, all);
    const loss = cacheLoss(journal, model, lastSentAt, Date.now());
    const tokens = tokensOf(sent, journal);
    const choose = (): [Batch["cause"], readonly Candidate[]] => {
      const limit = this.limit(model);
      const headroom = Math.min(HEADROOM_TOKENS, limit / 5);
      const urgent = tokens + headroom > limit ? candidates(true) : [];
      if (tokensIn(totalChars(urgent)) > (tokens > limit ? 0 : headroom / 2)) return [loss ?? "window", urgent];
      // A provider may drop the reasoning of a run whose earlier messages change.
      if (model.reasoning && !opensPrompt && journal.calls.length > 0) return ["saving", []];
      return loss
        ? [loss, candidates(true)]
        : ["saving", worthFolding(candidates(false), journal, cacheRates(model, tokens))];
    };
    return this.#record(...choose()) ? asSent(messages, this.journal(ctx), terms, places) : sent;
  }

  /** Whether the conversation, once all that can be is folded, needs no compaction. */
  makesRoom(ctx: ExtensionContext): boolean {
    const model = this.isWorking ? this.model(ctx) : undefined;
    if (!model) return false;
    const { journal, messages, sent, candidates } = this.#survey(ctx);
    const excess = tokensOf(sent, journal) - this.limit(model);
    // Where the provider gives no count, Pi goes by the session's size, of which requests carry only a part.
    if (excess <= 0 && sent.some((message, at) => message !== messages[at])) return true;
    const cause = cacheLoss(journal, model, this.#lastSentAt, Date.now()) ?? "window";
    return tokensIn(totalChars(candidates)) >= excess && this.#record(cause, candidates);
  }

  /** In characters: what is left out of requests while folding is on, what a batch would add to that, and all from the first note on. */
  sizes(ctx: ExtensionContext): { folded: number; foldable: number; fromFirstNote: number } {
    const { messages, sent, candidates } = this.#survey(ctx);
    const first = sent.findIndex((message, at) => message !== messages[at]);
    return {
      folded: sum(messages.map(messageChars)) - sum(sent.map(messageChars)),
      foldable: totalChars(candidates),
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
    return { journal, messages, sent, candidates: findCandidates(sent, journal, terms, this.#skills, true) };
  }

  /** The tokens past which Pi compacts, or else past which no room is left for an answer. */
  limit(model: NonNullable<ExtensionContext["model"]>): number {
    if (model.contextWindow <= 0) return Infinity;
    const compactsAt = this.#session.compactsAt(model) ?? 0;
    return compactsAt > 0 ? compactsAt : roomForRequest(model.contextWindow);
  }

  #record(cause: Batch["cause"], candidates: readonly Candidate[]): boolean {
    const oldest = candidates.at(-1);
    if (!oldest) return false;
    const results = candidates.toReversed().map(({ id, note, chars }) => ({ id, note, chars }));
    const rebilledChars = cause === "saving" || cause === "window" ? oldest.rebilledChars : 0;
    this.#session.appendEntry(ownEntry(ENTRY.fold, { results, cause, rebilledChars }));
    return true;
  }
}
