// The results that may be folded now.
import { editedTokens, type Line } from "../../cost/conversation.ts";
import type { Moment } from "../../cost/edit.ts";
import { textTokens } from "../../cost/tokens.ts";
import { isResult, type Result } from "../../history/results.ts";
import { sum } from "../../util/lists.ts";
import { isProtected, listOf } from "./keeping.ts";
import { USUAL_NOTE_CHARS } from "./notes.ts";
import type { Terms } from "./settings.ts";

export interface Candidate {
  /** Its line's. */
  readonly place: number;
  /** About what folding it saves, and what comes before it, in tokens. */
  readonly saved: number;
  readonly before: number;
}

/** What the rest of the conversation says of a result. */
interface Standing {
  /** The characters that have come since it, and for a current read since the model last edited its file. */
  readonly age: number;
  readonly editAge: number;
  /** It is the latest read of its file. */
  readonly isCurrentRead: boolean;
  readonly isWantedBack: boolean;
}

/** Whether a result is too recent to fold. */
export type IsRecent = (result: Result, standing: Standing) => boolean;

/** A model edits what it has read, so the latest read of a file stays for longer than other output does. */
const RECENT_CHARS = { read: 24_000, other: 8_000 };
const MOST_OF_WINDOW = 0.2;
/** After a lost cache, all that stays is paid for in full, so less does. */
const SHARE_AFTER_LOSS = 0.5;
/** A small file that the model is editing is the likeliest to be wanted back, and saves little. */
const WORKING_FILE_CHARS = 4_000;
const WANTED_BACK_TIMES = 2;
const LATELY = { lines: 60, timesWantedBack: 2 };
/** Below twice its note, a result saves too little to be worth a recall. */
const SHORT_CHARS = 2 * USUAL_NOTE_CHARS;

export const NOTHING_RECENT: IsRecent = () => false;

/** A model that keeps getting results back needs more of them at once, so the recent part grows by twice as much. */
export function recentPart({ conversation, tariff, loss }: Moment, terms: Terms): IsRecent {
  const wanted = conversation.lines.slice(-LATELY.lines).filter(({ isWantedBack }) => isWantedBack);
  const growth = wanted.length >= LATELY.timesWantedBack ? 2 * sum(wanted.map(({ item }) => item.chars)) : 0;
  const most = (tariff.model?.contextWindow || Infinity) * tariff.charsPerToken * MOST_OF_WINDOW;
  const share = loss ? SHARE_AFTER_LOSS : 1;
  return ({ chars }, { age, editAge, isCurrentRead, isWantedBack }) => {
    if (isWantedBack)
      return age < (Math.max(terms.recentChars ?? 0, RECENT_CHARS.read) + chars) * WANTED_BACK_TIMES + growth;
    if (isCurrentRead && chars <= WORKING_FILE_CHARS && editAge < RECENT_CHARS.read) return true;
    const usual = Math.min(most, (isCurrentRead ? RECENT_CHARS.read : RECENT_CHARS.other) * share);
    return age < (terms.recentChars ?? usual) + growth;
  };
}

/** Newest first. With `sinceLastNote` the search ends at the newest folded result, which is quick in a long session. */
export function findCandidates(
  { conversation, tariff }: Moment,
  terms: Terms,
  isRecent: IsRecent,
  sinceLastNote = false,
): Candidate[] {
  const { lines } = conversation;
  const noteTokens = textTokens(USUAL_NOTE_CHARS, tariff);
  const candidates: Candidate[] = [];
  /** The files that the model has since read or written again, and the age of its last edit of each. */
  const renewed = new Set<string | undefined>();
  const editAges = new Map<string | undefined, number>();
  const laterLists = new Set<string>();
  let isAnswered = false;
  let age = 0;
  let before = conversation.tokens;
  for (let place = lines.length - 1; place >= 0; place--) {
    const line = lines[place] as Line;
    const { item, isWantedBack } = line;
    if (sinceLastNote && line.note !== undefined) break;
    before -= editedTokens(line);
    if (isResult(item) && line.note === undefined) {
      const { path } = item;
      const { tool } = item.ran[0];
      const list = listOf(item);
      const isLatestList = list !== undefined && !laterLists.has(list);
      const isLarge = line.shownChars > SHORT_CHARS || item.imageTokens > 0;
      if (isAnswered && isLarge && !isLatestList) {
        const isCurrentRead = tool === "read" && !renewed.has(path);
        const editAge = (isCurrentRead ? editAges.get(path) : undefined) ?? Infinity;
        if (!isRecent(item, { age, editAge, isCurrentRead, isWantedBack }) && mayFold(item, terms))
          candidates.push({ place, saved: Math.max(1, line.shown - noteTokens), before });
      }
      if (path !== undefined && coversFile(item)) renewed.add(path);
      if (tool === "edit" && !item.message.isError && !editAges.has(path)) editAges.set(path, age);
      if (list !== undefined) laterLists.add(list);
    }
    age += item.chars;
    isAnswered ||= item.role === "assistant";
  }
  return candidates;
}

/** A recall could not give what a later extension has made of a result. */
function mayFold(result: Result, terms: Terms): boolean {
  return result.alteration !== "unseen" && !isProtected(result, terms);
}

function coversFile({ ran, message }: Result): boolean {
  const { tool, args } = ran[0];
  return (
    !message.isError && (tool === "write" || (tool === "read" && args.offset === undefined && args.limit === undefined))
  );
}
