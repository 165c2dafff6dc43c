// A conversation as its requests carry it, in tokens. The recorded session has one, and so has each replay of it.
import type { Item } from "../history/item.ts";
import { isBy } from "../history/turn.ts";
import type { Model } from "./wire.ts";

/** A message in a conversation. */
export interface Line {
  readonly item: Item;
  /** Its tokens as Pi would send it, and as we do before it is folded, which is less only if it is cut. */
  whole: number;
  shown: number;
  /** The tokens of the note that stands in its place. */
  note?: number;
  /** The characters of those two. */
  shownChars: number;
  noteChars?: number;
  /** Of an answer: its reasoning, while the provider takes that back in. */
  thinking: number;
  /** The same while another model answers, to which Pi does not send it. */
  withheldThinking?: number;
  /** That reasoning holds only while no earlier line changes. */
  isBound?: boolean;
  /** What the provider counted at this point and no message accounts for, such as another extension's text. */
  unexplained: number;
  /** The model has had to get this back. */
  readonly isWantedBack: boolean;
}

export class Conversation {
  lines: Line[] = [];
  /** The tokens of the prompt and the tools. */
  head = 0;
  /** The tokens of the last request, which is what the provider may have cached. */
  sent = 0;
  /** No request that ended before this line has the prefix that requests have now. */
  unchangedFrom = 0;
  /** The reasoning that its lines hold. */
  thinking = 0;
  /** Whether requests carry our notes and cuts. */
  isEdited = false;
  /** As of the last request: that, how many lines it had, and by place the tokens of each that has been edited since. */
  #wasEdited = false;
  #sentLines = 0;
  #sentTokens = new Map<number, number>();
  #isCompacted = false;
  #whole = 0;
  #edited = 0;
  /** Of the first `#placed` lines. Most replays never ask. */
  readonly #places = new Map<Item, number>();
  #placed = 0;

  /** The first line that is not as the last request had it, or Infinity. */
  get firstChanged(): number {
    if (this.#isCompacted) return 0;
    if (this.#sentTokens.size === 0 && this.isEdited === this.#wasEdited) return Infinity;
    const isChanged = (line: Line, place: number): boolean =>
      this.tokensOf(line) !== (this.#sentTokens.get(place) ?? carriedTokens(line, this.#wasEdited));
    const suspects =
      this.isEdited === this.#wasEdited ? this.#sentTokens.keys() : this.lines.keys().take(this.#sentLines);
    return suspects.reduce(
      (first, place) => (place < first && isChanged(this.lines[place] as Line, place) ? place : first),
      Infinity,
    );
  }

  /** Of the next request. */
  get tokens(): number {
    return this.head + this.#whole - (this.isEdited ? this.spared : 0);
  }

  /** What our edits take off a request, while they apply. */
  get spared(): number {
    return this.#whole - this.#edited;
  }

  /** The lines after the model's last answer. */
  get unanswered(): Line[] {
    let first = this.lines.length;
    while (first > 0 && this.lines[first - 1]?.item.role !== "assistant") first--;
    return this.lines.slice(first);
  }

  tokensOf(line: Line): number {
    return carriedTokens(line, this.isEdited);
  }

  /** The newest line of an item, or -1 if the conversation no longer holds it. */
  placeOf(item: Item): number {
    for (; this.#placed < this.lines.length; this.#placed++)
      this.#places.set((this.lines[this.#placed] as Line).item, this.#placed);
    return this.#places.get(item) ?? -1;
  }

  /** The place of the first line whose item has this index or a later one. */
  placeFrom(index: number): number {
    const place = this.lines.findIndex(({ item }) => item.index >= index);
    return place < 0 ? this.lines.length : place;
  }

  add(line: Line): void {
    this.lines.push(line);
    this.#count(line, 1);
  }

  /** Corrects what we know of a line, which changes no request. */
  recount(line: Line, counts: Partial<Line>): void {
    this.#count(line, -1);
    this.#count(Object.assign(line, counts), 1);
  }

  /** Changes what is sent of a line, which costs the cache from there on. */
  edit(place: number, counts: Partial<Line>): void {
    const line = this.lines[place];
    if (!line) return;
    if (place < this.#sentLines && !this.#sentTokens.has(place))
      this.#sentTokens.set(place, carriedTokens(line, this.#wasEdited));
    this.recount(line, counts);
  }

  scale(factor: number, lines: readonly Line[] = this.lines): void {
    for (const line of lines)
      this.recount(line, { whole: Math.round(line.whole * factor), shown: Math.round(line.shown * factor) });
  }

  /** For another model, which counts the same text anew. */
  scaleAll(factor: number): void {
    this.scale(factor);
    this.head = Math.round(this.head * factor);
  }

  forgetThinking(): void {
    for (const line of this.lines) if (line.thinking > 0) this.recount(line, { thinking: 0 });
  }

  /** Pi sends a model its own reasoning, and no other's. */
  turnTo(model: Model | undefined): void {
    for (const line of this.lines) {
      const { message } = line.item;
      const all = line.thinking + (line.withheldThinking ?? 0);
      const thinking = message.role === "assistant" && isBy(message, model) ? all : 0;
      if (all > 0) this.recount(line, { thinking, withheldThinking: all - thinking });
    }
  }

  /** Puts a summary in place of the lines before this one. */
  compact(firstKept: number, summary: Line): void {
    const kept = this.lines.slice(firstKept);
    for (const line of this.lines) this.#count(line, -1);
    this.lines = [];
    this.#places.clear();
    this.#placed = 0;
    for (const line of [summary, ...kept]) this.add(Object.assign(line, { isBound: false }));
    this.#isCompacted = true;
  }

  /** The request has gone out. */
  send(): void {
    if (this.firstChanged !== Infinity) this.unchangedFrom = this.lines.length;
    this.sent = this.tokens;
    this.#wasEdited = this.isEdited;
    this.#sentLines = this.lines.length;
    if (this.#sentTokens.size > 0) this.#sentTokens.clear();
    this.#isCompacted = false;
  }

  /** One to try a change on. */
  copy(): Conversation {
    const copy = Object.assign(new Conversation(), this, { lines: this.lines.map((line) => ({ ...line })) });
    copy.#whole = this.#whole;
    copy.#edited = this.#edited;
    copy.#wasEdited = this.#wasEdited;
    copy.#sentLines = this.#sentLines;
    copy.#sentTokens = new Map(this.#sentTokens);
    copy.#isCompacted = this.#isCompacted;
    return copy;
  }

  #count(line: Line, sign: 1 | -1): void {
    this.#whole += sign * wholeTokens(line);
    this.#edited += sign * editedTokens(line);
    this.thinking += sign * line.thinking;
  }
}

function carriedTokens(line: Line, isEdited: boolean): number {
  return isEdited ? editedTokens(line) : wholeTokens(line);
}

function wholeTokens({ whole, thinking, unexplained }: Line): number {
  return whole + thinking + unexplained;
}

export function editedTokens({ note, shown, thinking, unexplained }: Line): number {
  return (note ?? shown) + thinking + unexplained;
}
