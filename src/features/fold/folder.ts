// Folding in the live session: it records each batch on the branch, and edits the requests.
import type { ExtensionContext, SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";
import type { Options } from "../../config/setting.ts";
import type { Decision, Moment, RequestEdit } from "../../cost/edit.ts";
import type { Messages } from "../../history/item.ts";
import type { Result } from "../../history/results.ts";
import type { RequestFacts } from "../../pi/hooks.ts";
import { warn } from "../../pi/notices.ts";
import type { Needs } from "../../pi/session.ts";
import { ENTRY, type Entry, ownEntry } from "../../policy/entries.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { isSwitchedOn } from "../../store/switches.ts";
import { plural } from "../../util/text.ts";
import { roomOf } from "./decide.ts";
import { applyFolding, foldingEdit, withRecallHint } from "./edit.ts";
import { noteFor } from "./notes.ts";
import type { Shelf } from "./recall.ts";
import { type Terms, termsOf } from "./settings.ts";
import { editSummary } from "./summary.ts";
import { Witness } from "./witness.ts";

type Uses = Needs<"store" | "appendEntry" | "books">;

/** Why folding does nothing although it is switched on. */
export function obstacleOf({ catalog, active, isExcluded }: Snapshot): string | undefined {
  if (catalog.tools.has(RECALL_TOOL)) return `another extension has a tool named ${RECALL_TOOL}`;
  const consequence = `${RECALL_TOOL}, so the model could not get a result back`;
  if (isExcluded(RECALL_TOOL)) return `Pi's --tools or --exclude-tools leaves out ${consequence}`;
  const isTaken = catalog.internalTools.has(RECALL_TOOL) && !active.has(RECALL_TOOL);
  return isTaken ? `another extension has switched off ${consequence}` : undefined;
}

export function isWorking(snapshot: Snapshot): boolean {
  return isSwitchedOn(snapshot, "fold") && obstacleOf(snapshot) === undefined;
}

export class Folder {
  readonly witness: Witness;
  readonly #session: Uses;
  #cwd = process.cwd();
  #known: { options: Options; terms: Terms; edit: RequestEdit } | undefined;

  constructor(session: Uses) {
    this.#session = session;
    this.witness = new Witness(session.appendEntry);
  }

  start({ cwd }: ExtensionContext): void {
    this.#cwd = cwd;
    this.#known = undefined;
  }

  get terms(): Terms {
    return this.#current.terms;
  }

  get edit(): RequestEdit {
    return this.#current.edit;
  }

  get #current(): { terms: Terms; edit: RequestEdit } {
    const { options } = this.#session.store.getState();
    if (this.#known?.options === options) return this.#known;
    const terms = termsOf(options, this.#cwd);
    this.#known = { options, terms, edit: foldingEdit(terms) };
    return this.#known;
  }

  moment(ctx: ExtensionContext, isFull = false): Moment {
    const { books, model } = this.#session.books(ctx);
    return books.moment(model, Date.now(), isFull);
  }

  editRequest(messages: Messages, { places, ctx }: RequestFacts): Messages | undefined {
    const snapshot = this.#session.store.getState();
    const isOn = isSwitchedOn(snapshot, "fold");
    this.witness.noticeRequest(this.#session.books(ctx).books.timeline, messages, isOn);
    const isEdited = isOn && this.#prepare(snapshot, ctx);
    const { books, model } = this.#session.books(ctx);
    this.witness.noticeEdit(
      isEdited ? applyFolding(messages, places.results, books.timeline.results, this.terms, model) : [],
    );
    return isEdited ? withRecallHint(messages) : undefined;
  }

  /** Makes the batch that is due, and says whether the request is to carry our edits. */
  #prepare(snapshot: Snapshot, ctx: ExtensionContext): boolean {
    const moment = this.moment(ctx);
    const { conversation, tariff } = moment;
    // Pi declares the recall tool in the transcript, and the store may lag behind a neighbour that has taken it.
    if (isWorking(snapshot) && conversation.isEdited) {
      this.#record(this.edit.decide(moment), moment, ctx);
      return true;
    }
    // With no way to recall them, results come back whole, unless that would not fit or would cost the reasoning.
    const hasFolded = conversation.lines.some(({ note }) => note !== undefined);
    return hasFolded && (tariff.isBound || conversation.tokens > roomOf(moment));
  }

  /** Whether Pi's compaction is needless, once a batch has taken its place. */
  makesRoom(ctx: ExtensionContext): boolean {
    if (!isWorking(this.#session.store.getState())) return false;
    const moment = this.moment(ctx, true);
    const { conversation, limit = Infinity } = moment;
    // Where Pi has no count that it trusts, it goes by the session's size, of which requests carry only a part.
    if (conversation.spared > 0 && conversation.tokens <= limit) return true;
    return this.#record(this.edit.decide(moment), moment, ctx);
  }

  editSummary(event: SessionBeforeCompactEvent, ctx: ExtensionContext): void {
    editSummary(event, this.shelf(ctx), this.terms, isSwitchedOn(this.#session.store.getState(), "fold"));
  }

  shelf(ctx: ExtensionContext): Shelf {
    const seen = this.witness.review(this.#session.books(ctx).books.timeline);
    // Reading the books again brings in what the review has found.
    const { books, model } = this.#session.books(ctx);
    const contentOf: Shelf["contentOf"] = (result) => {
      if (!result.alteration) return result.replacement ?? result.message.content;
      return result.alteration === "seen" ? seen.get(result)?.content : undefined;
    };
    return { results: books.timeline.results, model, contentOf };
  }

  /** The entry that folds these results. */
  batchEntry(results: readonly Result[], cause: Decision["cause"], ctx: ExtensionContext): Entry {
    // No note may quote what another extension has begun to mask.
    this.shelf(ctx);
    const folds = results.map((result) => {
      const note = noteFor(result);
      return { id: result.id, note, chars: result.chars - note.length };
    });
    return ownEntry(ENTRY.fold, { results: folds, cause });
  }

  #record(decision: Decision | undefined, { conversation, tariff }: Moment, ctx: ExtensionContext): boolean {
    if (!decision) return false;
    const { cause, places } = decision;
    const dropped = this.#session.books(ctx).books.thinkingFrom(places[0] ?? 0, conversation, tariff);
    const results = places.map((place) => conversation.lines[place]?.item as Result);
    this.#session.appendEntry(this.batchEntry(results, cause, ctx));
    if (dropped > 0) {
      const deed = `The window was full, so tbox folded ${plural(results.length, "old result")} in place of a compaction.`;
      warn(ctx, [`${deed} That drops ${plural(dropped, "thinking block")} of this model's reasoning.`], "");
    }
    return true;
  }
}
