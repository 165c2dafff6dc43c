import type { Receipt } from "../pi/commit.ts";
import { describeRebill, describeStillSent, selectStillSent } from "../store/cache.ts";
import { grouped, plural } from "../util/text.ts";
import type { Invocation } from "./command.ts";
import { describeRefused } from "./receipt.ts";

/** Answers a command that committed: its own sentences, then what that did to the request. */
export function replyWithEffect({ reply }: Invocation, receipt: Receipt, sentences: readonly string[]): Promise<void> {
  const lines = [...sentences, ...receipt.notes, describeEffect(receipt), describeCache(receipt)];
  return reply.say(lines.filter(Boolean).join("\n"), receipt.refused.length > 0 ? "warning" : "info");
}

/** What a change does to the provider's cache and what stays billed despite it. Empty when there is nothing to say. */
export function describeCache({ added, removed, after: snapshot }: Receipt): string {
  const rebill = added.length + removed.length > 0 ? describeRebill(snapshot) : "";
  const stillSent = selectStillSent(snapshot);
  const stale = new Set(stillSent.tools);
  const concerned = [...added, ...removed].some((name) => stale.has(name));
  return [rebill, concerned ? describeStillSent(stillSent) : ""].filter(Boolean).join("\n");
}

function describeEffect({ added, removed, refused, after: { costOf, isExcluded } }: Receipt): string {
  const chars = (names: readonly string[]): string => grouped(names.reduce((sum, name) => sum + costOf(name), 0));
  const parts = [
    removed.length > 0 ? `${plural(removed.length, "tool")} removed (−${chars(removed)} chars)` : "",
    added.length > 0 ? `${plural(added.length, "tool")} added (+${chars(added)} chars)` : "",
  ].filter(Boolean);
  const unexplained = refused.filter((name) => !isExcluded(name));
  return [parts.length > 0 ? `${parts.join(", ")}.` : "", describeRefused(unexplained)].filter(Boolean).join("\n");
}
