// What folding has done on a branch, and what it would do if it were switched on.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { sparedChars } from "../../cost/books.ts";
import { describeEstimate, dollars, estimate, tokensIn } from "../../cost/estimate.ts";
import { requestsAhead, requestsToRepay } from "../../cost/payback.ts";
import type { Tariff } from "../../cost/tariff.ts";
import { changeStyle } from "../../cost/wire.ts";
import type { Detour } from "../../history/results.ts";
import type { Timeline } from "../../history/timeline.ts";
import type { OpenBooks } from "../../pi/books.ts";
import { ENTRY } from "../../policy/entries.ts";
import type { Saving, SavingStep, Snapshot } from "../../store/snapshot.ts";
import { describeOverruling, isSwitchedOn } from "../../store/switches.ts";
import { sum } from "../../util/lists.ts";
import { grouped, plural } from "../../util/text.ts";
import { isStop, mayClear, STOP_REASONS } from "./clearing.ts";
import { isWorking, obstacleOf } from "./folder.ts";
import { RECALL_DECLARATION } from "./recall.ts";

/** `--json` prints this, so its fields are a promise. */
interface Tally {
  readonly batches: number;
  readonly recalls: number;
  readonly rereads: number;
  readonly failedEdits: number;
  readonly rebilledTokens: number;
  readonly rebilledChars: number;
  /** Bare Pi's bill less the recorded one: in dollars, and as text at the plain input price. */
  readonly netPrice: number | null;
  readonly netTokens: number;
  readonly netChars: number;
}

export function foldSaving(snapshot: Snapshot, open: OpenBooks): Saving {
  const { conversation, timeline } = open.books.account(open.model);
  const tariff = snapshot.tariff();
  const enabled = isSwitchedOn(snapshot, "fold");
  const obstacle = (enabled && obstacleOf(snapshot)) || null;
  const hidden = isWorking(snapshot)
    ? conversation.lines.filter(({ note, shown, whole }) => (note ?? shown) < whole)
    : [];
  const size =
    hidden.length > 0 ? estimate(sparedChars(conversation), tariff, conversation.spared) : estimate(0, tariff);
  const tally = tallyOf(open, tariff);
  const state =
    hidden.length > 0
      ? `on: ${plural(hidden.length, "result")} folded, ${grouped(size.tokens)} tokens off each request`
      : `on, with nothing folded ${tally.batches > 0 ? "now" : "yet"}`;
  const parts = [enabled ? state : "off", ...(tally.batches + hidden.length > 0 ? [describeNet(tally)] : [])];
  const waiting = enabled && tariff.isBound ? `. ${describeWaiting(tariff, timeline)}` : "";
  const text = obstacle ? `on, but nothing is folded: ${obstacle}` : parts.join("; ") + waiting;
  const amount = { ...size, ...tally, results: hidden.length, enabled, obstacle };
  return { key: "fold", label: "Folding", amount, text };
}

/** The answer of bare `/tbox fold`. `entries` are those of every branch. */
export function describeFolding(snapshot: Snapshot, open: OpenBooks, entries: readonly SessionEntry[]): string {
  const { text, amount } = foldSaving(snapshot, open);
  const overruling = describeOverruling(snapshot, "fold");
  const step = foldStep(snapshot);
  const gain = step
    ? `Here that would save ${describeEstimate(estimate(step.chars, snapshot.tariff(), step.tokens))}.`
    : "";
  const offer = ["/tbox fold on replaces old tool results with notes that the model can recall.", gain];
  const isElsewhere = (entry: SessionEntry): boolean =>
    entry.type === "custom" && entry.customType === ENTRY.fold && !open.books.timeline.batches.has(entry.id);
  const elsewhere = entries.some(isElsewhere) && "That is for this branch. /tbox spend --session counts them all.";
  return [`Folding is ${text}.`, elsewhere, overruling, ...(amount.enabled || overruling ? [] : offer)]
    .filter(Boolean)
    .join("\n");
}

function tallyOf({ books, model }: OpenBooks, { charsPerToken, inputPrice }: Tariff): Tally {
  const { steps, timeline } = books.account(model);
  const count = (detour: Detour): number => timeline.results.all.filter((result) => result.detour === detour).length;
  const saving = books.saving(model);
  const rebilledTokens = sum(steps.map(({ rebilled }) => rebilled));
  return {
    batches: timeline.batches.size,
    recalls: count("recall"),
    rereads: count("reread"),
    failedEdits: count("failedEdit"),
    rebilledTokens,
    rebilledChars: Math.round(rebilledTokens * charsPerToken),
    netPrice: inputPrice > 0 || saving.dollars !== 0 ? saving.dollars : null,
    netTokens: Math.round(saving.weight),
    netChars: Math.round(saving.weight * charsPerToken),
  };
}

function describeNet({ netPrice, netTokens, rebilledTokens, recalls, rereads, failedEdits }: Tally): string {
  const worth = netPrice ? dollars(Math.abs(netPrice)) : `${grouped(Math.abs(netTokens))} tokens at the full price`;
  const costs = [
    rebilledTokens > 0 && `${plural(Math.round(rebilledTokens), "token")} billed again`,
    recalls > 0 && plural(recalls, "recall"),
    rereads > 0 && `${plural(rereads, "file")} read again`,
    failedEdits > 0 && plural(failedEdits, "failed edit"),
  ].filter(Boolean);
  const outcome =
    (netPrice || netTokens) < 0 ? `so far it has cost ${worth} more than it has saved` : `so far it has saved ${worth}`;
  return costs.length > 0 ? `${outcome}, after ${costs.join(", ")}` : outcome;
}

function describeWaiting(tariff: Tariff, { clearing }: Timeline): string {
  const cause = "This model ties its reasoning to what came before, so";
  if (mayClear(tariff) && !isStop(clearing))
    return `${cause} Anthropic's server clears old results instead, which is untried`;
  const stop = isStop(clearing) ? ` Anthropic's clearing is off, as ${STOP_REASONS[clearing]}.` : "";
  return `${cause} folding waits for the window to fill.${stop} /tbox cap 150k keeps the conversation smaller`;
}

/** Offered only if the batch that comes with it repays the cache. */
export function foldStep(snapshot: Snapshot): SavingStep | undefined {
  const isPossible = obstacleOf(snapshot) === undefined && snapshot.ledger.profile?.definition.fold !== false;
  if (!isPossible || isSwitchedOn(snapshot, "fold")) return undefined;
  const tariff = snapshot.tariff();
  // With the comma that joins it to the other declarations.
  const toolChars = snapshot.pricer().declarationChars(RECALL_DECLARATION) + 1;
  const headGrowth = tokensIn(toolChars, tariff);
  const next = snapshot.nextTurn({ isEdited: true, headGrowth, keepsHead: changeStyle(tariff.model) !== "rewrite" });
  const tokens = next.sparedTokens - headGrowth;
  const isRepaid = requestsToRepay(tokens, next.rebilledTokens, tariff) <= requestsAhead(snapshot.history().requests);
  if (!isRepaid || next.droppedThinking > 0) return undefined;
  return { command: "fold on", text: "Fold old tool results", chars: next.sparedChars - toolChars, tokens };
}
