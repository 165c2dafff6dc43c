import { describeEstimate, dollars, type Estimate, estimate, priceOf, tokensIn } from "../cost/estimate.ts";
import type { Pricer } from "../cost/pricer.ts";
import { changeStyle } from "../cost/wire.ts";
import { sum } from "../util/lists.ts";
import { grouped, listed } from "../util/text.ts";
import { offeredTools } from "./metering.ts";
import type { Snapshot } from "./snapshot.ts";

/** What requests pay for although the model cannot use it. */
export interface StillSent extends Estimate {
  readonly tools: readonly string[];
  /** A compaction keeps what the last request offered, so it drops these only after one more request. */
  readonly needsRequest: boolean;
}

export function selectStillSent(snapshot: Snapshot): StillSent {
  const stale = stillSentChars(snapshot);
  const { chars } = snapshot.bill();
  const tools = [...stale.keys()];
  return {
    ...estimate(sum(stale.values()), snapshot.pricer().basis.model),
    tools,
    needsRequest: tools.some((name) => !chars.has(name) && snapshot.history().offered.has(name)),
  };
}

/** By tool, the characters of declarations that the model no longer uses and the next request carries anyway. */
export function stillSentChars(snapshot: Snapshot, pricer = snapshot.pricer()): Map<string, number> {
  const chars = new Map<string, number>();
  if (changeStyle(pricer.basis.model) !== "append") return chars;
  const { declarations, offered } = snapshot.history();
  const bill = snapshot.bill();
  for (const [name, sent] of Map.groupBy(declarations, ({ name }) => name)) {
    const stale = offered.has(name) && bill.chars.has(name) ? sent.slice(0, -1) : sent;
    if (stale.length === 0 || bill.undeclared.has(name)) continue;
    chars.set(name, sum(stale.map((declaration) => pricer.declarationChars(declaration))));
  }
  return chars;
}

/** About how many tokens the next request pays for again, because its tools differ from the last one's. */
export function rebilledTokens(snapshot: Snapshot): number {
  const { cachedTokens, offered, schemaForm } = snapshot.history();
  const last = snapshot.pricer().withSchemas(schemaForm);
  if (cachedTokens === 0 || !breaksCache(snapshot, last)) return 0;
  const staleBefore = [...stillSentChars(snapshot, last)].map(([name, chars]) => (offered.has(name) ? 0 : chars));
  const before = last.bill(snapshot, offered).total + sum(staleBefore);
  const after = snapshot.bill().total + sum(stillSentChars(snapshot).values());
  return Math.max(tokensIn(after), cachedTokens + tokensIn(after - before));
}

function breaksCache(snapshot: Snapshot, last: Pricer): boolean {
  const pricer = snapshot.pricer();
  const { offered, declarations } = snapshot.history();
  if (last !== pricer && declarations.some((sent) => last.declarationChars(sent) !== pricer.declarationChars(sent)))
    return true;

  const next = new Set(offeredTools(snapshot));
  const [added, removed] = [next.difference(offered), offered.difference(next)];
  switch (changeStyle(pricer.basis.model)) {
    case "append":
      // Codemode hides a declaration from the whole conversation, but only while the tool is active.
      return !removed.isDisjointFrom(last.bill(snapshot, offered).undeclared);
    case "append-additions":
      return removed.size > 0 || declarations.some(({ name }) => added.has(name));
    case "rewrite":
      return added.size + removed.size > 0 || promptOf(snapshot, offered) !== promptOf(snapshot, next);
  }
}

/** A tool that went off and on again moves to the end of the system prompt's lists. */
function promptOf({ catalog, pricer }: Snapshot, names: Iterable<string>): string {
  const prices = pricer();
  const lines: string[] = [];
  for (const name of names) {
    const tool = catalog.tools.get(name);
    if (tool) lines.push(...prices.promptLines(tool));
  }
  return lines.join("\n");
}

/** Empty unless the next request breaks the provider's cache. */
export function describeRebill(snapshot: Snapshot): string {
  const tokens = rebilledTokens(snapshot);
  if (tokens === 0) return "";
  const cost = snapshot.pricer().basis.model?.cost;
  const price = priceOf(tokens, cost?.cacheWrite || cost?.input);
  const amount = `about ${grouped(tokens)} tokens${price === null ? "" : ` (${dollars(price)})`}`;
  return `The next request re-bills the cached prefix once: ${amount}.`;
}

/** Says which declarations are paid for although the model cannot use them, and what ends that. */
export function describeStillSent(stillSent: StillSent): string {
  const { tools, needsRequest } = stillSent;
  if (tools.length === 0) return "";
  return (
    `Still sent and billed: earlier declarations of ${listed(tools, 2)}, ${describeEstimate(stillSent)}. ` +
    `This provider keeps them to keep its cache; ${needsRequest ? "after your next prompt, " : ""}` +
    "/compact drops them, as does a new session."
  );
}
