import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { dollars, estimate } from "../../cost/estimate.ts";
import { dataOf, ENTRY } from "../../policy/entries.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import type { Saving, Snapshot } from "../../store/snapshot.ts";
import { isSwitchedOn } from "../../store/switches.ts";
import { sum } from "../../util/lists.ts";
import { grouped, plural } from "../../util/text.ts";
import type { Journal } from "./journal.ts";
import { cut } from "./notes.ts";
import type { Terms } from "./settings.ts";
import { charsOf } from "./sizes.ts";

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
}

/** Goes through the branch request by request. Folding was on for those that declared the recall tool. */
export function tallyBranch(branch: readonly SessionEntry[], journal: Journal, terms: Terms, weights: Weights): Tally {
  const { anew, cached, toolChars } = weights;
  /** By entry, what is left out of it, or for a recall the negative of what it adds. */
  const spared = new Map<string, number>();
  const places = new Map<string, number>();
  const tally = { batches: 0, recalls: 0, rebilledChars: 0, netChars: 0 };
  let [isOn, total] = [false, 0];
  const spare = (id: string, chars: number, isUncached: boolean): void => {
    spared.set(id, (spared.get(id) ?? 0) + chars);
    total += chars;
    if (isUncached && isOn) tally.netChars += chars * (anew - cached);
  };

  for (const [place, entry] of branch.entries()) {
    places.set(entry.id, place);
    if (entry.type === "compaction") {
      const firstKept = places.get(entry.firstKeptEntryId) ?? place;
      for (const id of spared.keys()) if ((places.get(id) ?? 0) < firstKept) spared.delete(id);
      total = sum(spared.values());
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
    } else if (message?.role === "assistant" && isOn) {
      tally.netChars += (total - toolChars) * cached;
    } else if (stored?.message.toolName === RECALL_TOOL) {
      tally.recalls++;
      spare(entry.id, -charsOf(stored.message), true);
    } else if (stored) {
      const chars = charsOf(stored.message) - charsOf(cut(stored.message, stored, terms));
      if (chars > 0) spare(entry.id, chars, true);
    }
  }
  const hidden = [...spared].flatMap(([id, chars]) => {
    const stored = journal.byId.get(id);
    const off = stored?.message.toolName === RECALL_TOOL ? chars + charsOf(stored.message) : chars;
    return off > 0 ? off : [];
  });
  return { ...tally, netChars: Math.round(tally.netChars), results: hidden.length, chars: sum(hidden) };
}

export const NO_TALLY: Tally = { results: 0, chars: 0, batches: 0, recalls: 0, rebilledChars: 0, netChars: 0 };

export function foldSaving(snapshot: Snapshot, tally: Tally, isWorking: boolean): Saving {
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
    tally.batches + tally.results === 0
      ? ""
      : `; so far it has ${tally.netChars < 0 ? "cost" : "saved"} ${worth}, net of re-billing`;
  const state =
    now.results === 0
      ? "on, with nothing folded yet"
      : `on: ${plural(now.results, "result")} folded, ${grouped(now.chars)} chars off each request`;
  const text = obstacle ? `on, but nothing is folded: ${obstacle}` : `${enabled ? state : "off"}${sofar}`;
  return { key: "fold", label: "Folding", amount, text };
}

function obstacleOf({ catalog }: Snapshot): string {
  return catalog.tools.has(RECALL_TOOL)
    ? `another extension has a tool named ${RECALL_TOOL}`
    : `Pi's --tools or --exclude-tools leaves out ${RECALL_TOOL}, so the model could not get a result back`;
}
