// The model of a replay. It says what the recorded one said, and tells the tools inside Pi what to give back.
import { textOf } from "../../support/model/request.ts";
import { median } from "../rows.ts";
import { filler } from "../workload.ts";
import { reasoningTokens } from "./calibrate.ts";
import { tokensSent } from "./families.ts";
import { mostRead } from "./misses.ts";
import { PICTURE } from "./script.ts";

/** An assumption, as each recording stops at its first compaction. */
const SUMMARY_TOKENS = 2_000;
const ASKS_FOR_SUMMARY = "You are a context summarization assistant";
const RECALL_ID = /tbox_recall\W+id\W+([\w-]+)/;
/** Enough to run a tool again, to recall its result if that comes back cut, and to search it. */
const MOST_TRIES = 3;

export class Actor {
  /** The ids of the edits whose old text was no longer in the request. */
  goneEdits = new Set();
  /** Requests that the recording does not have. */
  recoveries = 0;
  summaries = 0;
  #steps;
  #fit;
  #sandbox;
  #provider;
  #usualReasoning;
  #startedAt = Date.now();
  #at = 0;
  #tries = 0;
  /** Which of the provider's charges is for the conversation's last request. */
  #lastCharge;
  /** By each call that was run again, the id of its newest run. */
  #reruns = new Map();
  #recalled = new Set();

  constructor(steps, fit, sandbox) {
    this.#steps = steps;
    this.#fit = fit;
    this.#sandbox = sandbox;
    this.#provider = sandbox.model.provider;
    this.#usualReasoning = median(steps.map((step) => reasoningTokens(step, fit)));
    this.#cue([], steps[0]);
  }

  get isDone() {
    return this.#at === this.#steps.length;
  }

  answer(request) {
    const now = this.#now();
    this.#provider.now = () => now;
    if (request.system.includes(ASKS_FOR_SUMMARY)) return this.#summarize();
    if (this.#tries === 0) {
      const last = this.#provider.charges[this.#lastCharge];
      this.#provider.mostReadNext = mostRead(this.#steps, this.#at, last && tokensSent(last));
    }
    this.#lastCharge = this.#provider.charges.length;
    const step = this.#steps[this.#at];
    const isGone = ({ line }) => !request.raw.includes(line);
    const edits = step.calls.filter(({ quotes }) => quotes.some(isGone));
    for (const { id } of edits) this.goneEdits.add(id);
    const gone = edits.flatMap(({ quotes }) => quotes.filter(isGone));
    return gone.length > 0 ? this.#recover(gone, request) : this.#play(step);
  }

  #now() {
    return this.#startedAt + (this.#steps[this.#at] ?? this.#steps.at(-1)).second * 1000;
  }

  #play(step) {
    this.#at++;
    this.#tries = 0;
    this.#recalled.clear();
    this.#cue(step.calls, this.#steps[this.#at]);
    const { text, calls, summary, usage } = step;
    return {
      text,
      calls,
      summary: summary || ".",
      thinks: reasoningTokens(step, this.#fit),
      billedOutput: usage.output,
    };
  }

  #summarize() {
    this.summaries++;
    const text = filler(Math.round(SUMMARY_TOKENS * this.#fit.charsPerToken), this.summaries);
    return { text, calls: [], thinks: this.#usualReasoning };
  }

  #recover(gone, request) {
    if (++this.#tries > MOST_TRIES) throw new Error(`Nothing brings back the line ${gone[0].line}`);
    this.recoveries++;
    const byHolder = Map.groupBy(gone, ({ holders }) => holders.at(-1));
    const calls = [...byHolder].flatMap(([holder, quotes]) => this.#callsToGet(holder, quotes, request));
    this.#cue(calls);
    return { text: "", calls, thinks: this.#usualReasoning };
  }

  #callsToGet(holder, quotes, request) {
    const id = RECALL_ID.exec(resultIn(request, this.#reruns.get(holder) ?? holder.id))?.[1];
    if (!id) {
      this.#reruns.set(holder, `${holder.id}_again_${this.recoveries}`);
      return [{ ...holder, id: this.#reruns.get(holder) }];
    }
    // A long result comes back a page at a time, so a second try searches it.
    if (this.#recalled.has(id)) return quotes.map(({ line }) => ({ tool: "tbox_recall", args: { id, query: line } }));
    this.#recalled.add(id);
    return [{ tool: "tbox_recall", args: { id } }];
  }

  /** Writes down what happens between this answer and the next request, for `inside/stage.ts`. */
  #cue(calls, { prompt, note } = {}) {
    const results = calls.map(({ id, result, failed, images = 0 }) => ({
      id,
      failed,
      content: [
        { type: "text", text: result },
        ...Array(images).fill({ type: "image", mimeType: "image/png", data: PICTURE }),
      ],
    }));
    this.#sandbox.write("cue.json", { now: this.#now(), results, prompt, note, isLast: this.isDone });
  }
}

/** The text that a request holds for a call's result, in any of the three formats. */
function resultIn({ body }, id) {
  const parts = (body.messages ?? body.input).flatMap((message) => [message, message.content ?? []].flat());
  const result = parts.findLast((part) => (part.tool_use_id ?? part.tool_call_id ?? part.call_id) === id);
  return textOf(result?.content ?? result?.output);
}
