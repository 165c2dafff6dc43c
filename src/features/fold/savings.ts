import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { dollars, estimate } from "../../cost/estimate.ts";
import { frameOf, messageChars } from "../../pi/message-size.ts";
import { dataOf, ENTRY } from "../../policy/entries.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import type { Saving, Snapshot } from "../../store/snapshot.ts";
import { isSwitchedOn } from "../../store/switches.ts";
import { sum } from "../../util/lists.ts";
import { grouped, plural } from "../../util/text.ts";
import type { Journal } from "./journal.ts";
import { cut } from "./notes.ts";
import type { Terms } from "./settings.ts";

/** What folding has done on a branch. `--json` prints this, so its fields are a promise. */
export interface Tally {
  /** The results that are folded or cut in the conversation as it stands, and the characters that this takes off. */
  readonly results: number;
  readonly chars: number;
  readonly batches: number;
  readonly recalls: number;
  readonly rebilledChars: number;
  /** In characters at the full input price: what requests were spared, less re-billing, recalls and the recall tool. */
  readonly netChars: number;
}

interface Weights {
  /** What a character costs when it is sent anew and when it is cached, as shares of the input price. */
  readonly anew: number;
  readonly cached: number;
  readonly toolChars: number;
  /** What comes before the conversation, and is billed again with it when the tools change. */
  readonly headChars: number;
}

/** Goes through the branch request by request. Folding was on for those that declared the recall tool. */
export function tallyBranch(branch: readonly SessionEntry[], journal: Journal, terms: Terms, weights: Weights): Tally {
  const { anew, cached, toolChars, headChars } = weights;
  /** By entry, what is left out of it, or for a recall the negative of what it adds. */
  const spared = new Map<string, number>();
  const places = new Map<string, number>();
  const tally = { batches: 0, recalls: 0, rebilledChars: 0, netChars: 0 };
  let [isOn, total, size] = [false, 0, 0];
  /** As of the last request. */
  let last: { isOn: boolean; size: number } | undefined;
  const isSwitched = (): boolean => last !== undefined && last.isOn !== isOn;
  const spare = (id: string, chars: number, isUncached: boolean): void => {
    spared.set(id, (spared.get(id) ?? 0) + chars);
    total += chars;
    if (isUncached && isOn && !isSwitched()) tally.netChars += chars * (anew - cached);
  };

  for (const [place, entry] of branch.entries()) {
    places.set(entry.id, place);
    if (entry.type === "compaction") {
      const firstKept = places.get(entry.firstKeptEntryId) ?? place;
      for (const id of spared.keys()) if ((places.get(id) ?? 0) < firstKept) spared.delete(id);
      total = sum(spared.values());
      [last, size] = [undefined, sum(branch.slice(firstKept, place).map(charsOf))];
    } else if (entry.type === "custom" && entry.customType === ENTRY.fold) {
      const { results = [], rebilledChars = 0 } = dataOf(ENTRY.fold, entry.data);
      for (const { id, chars } of results) spare(id, chars, rebilledChars === 0);
      tally.batches++;
      tally.rebilledChars += rebilledChars;
      tally.netChars -= rebilledChars * (anew - cached);
    }
    const message = entry.type === "message" ? entry.message : undefined;
    const stored = journal.byId.get(entry.id);
    if (message?.role === "system") {
      const has = (tools: readonly { name: string }[] = []): boolean => tools.some(({ name }) => name === RECALL_TOOL);
      isOn = has(message.toolsAdded) || (isOn && !has(message.toolsRemoved));
    } else if (message?.role === "assistant") {
      if (isOn) tally.netChars += (total - toolChars) * cached;
      const rebilled = last && isSwitched() && total + headChars > 0 ? headChars + last.size - (isOn ? total : 0) : 0;
      tally.rebilledChars += rebilled;
      tally.netChars -= rebilled * (anew - cached);
      last = { isOn, size };
    } else if (stored?.message.toolName === RECALL_TOOL) {
      tally.recalls++;
      spare(entry.id, -messageChars(stored.message), true);
    } else if (stored) {
      const chars = messageChars(stored.message) - messageChars(cut(stored.message, stored, terms));
      if (chars > 0) spare(entry.id, chars, true);
    }
    size += charsOf(entry);
  }
  const hidden = [...spared].flatMap(([id, chars]) => {
    const stored = journal.byId.get(id);
    const off = stored?.message.toolName === RECALL_TOOL ? chars + messageChars(stored.message) : chars;
    return off > 0 ? off : [];
  });
  return { ...tally, netChars: Math.round(tally.netChars), results: hidden.length, chars: sum(hidden) };
}

function charsOf(entry: SessionEntry): number {
  return entry.type === "message" ? messageChars(entry.message) + frameOf(entry.message) : 0;
}

export const NO_TALLY: Tally = { results: 0, chars: 0, batches: 0, recalls: 0, rebilledChars: 0, netChars: 0 };

export function foldSaving(snapshot: Snapshot, tally: Tally, isWorking: boolean, isBound: boolean): Saving {
  const { model } = snapshot.pricer().basis;
  const enabled = isSwitchedOn(snapshot, "fold");
  const obstacle = enabled && !isWorking ? obstacleOf(snapshot) : null;
  const now = isWorking ? tally : { ...tally, results: 0, chars: 0 };
  const { price } = estimate(Math.abs(tally.netChars), model);
  const amount = {
    ...now,
    ...estimate(now.chars, model),
    enabled,
    obstacle,
    netPrice: price && price * Math.sign(tally.netChars),
  };

  const worth = `${grouped(Math.abs(tally.netChars))} chars at the full price${price ? ` (${dollars(price)})` : ""}`;
  const sofar =
    tally.batches + now.results === 0
      ? ""
      : tally.netChars < 0
        ? `; its saving has yet to repay ${worth}`
        : `; so far it has saved ${worth}, net of re-billing`;
  const state =
    now.results === 0
      ? `on, with nothing folded ${sofar ? "now" : "yet"}`
      : `on: ${plural(now.results, "result")} folded, ${grouped(now.chars)} chars off each request`;
  const waits =
    enabled && isBound
      ? ". This model ties its reasoning to what came before, so folding waits for the window to fill"
      : "";
  const text = obstacle ? `on, but nothing is folded: ${obstacle}` : `${enabled ? state : "off"}${sofar}${waits}`;
  return { key: "fold", label: "Folding", amount, text };
}

function obstacleOf({ catalog, isExcluded }: Snapshot): string {
  if (catalog.tools.has(RECALL_TOOL)) return `another extension has a tool named ${RECALL_TOOL}`;
  const cause =
    isExcluded(RECALL_TOOL) || !catalog.internalTools.has(RECALL_TOOL)
      ? "Pi's --tools or --exclude-tools leaves out"
      : "another extension has switched off";
  return `${cause} ${RECALL_TOOL}, so the model could not get a result back`;
}
