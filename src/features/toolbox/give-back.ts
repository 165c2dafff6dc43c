import { describeEffect } from "../../commands/effect.ts";
import { readGroups } from "../../config/groups-file.ts";
import { ENTRY, ownEntry } from "../../policy/entries.ts";
import { isLent } from "../../policy/loans.ts";
import type { Plan } from "../../policy/plan.ts";
import { type LoanSummary, selectGrants } from "../../store/loans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { plural } from "../../util/text.ts";
import type { Needs } from "../feature.ts";
import { findNamed, type Names } from "./names.ts";
import { isBound } from "./reasoning.ts";

/** The loans and consents that the names cover. A borrowed tool can be named even while its server is away. */
export function findLoans(snapshot: Snapshot, { tools = [], toolsets }: Names): LoanSummary[] {
  const names = new Set(tools.map((name) => name.trim()));
  const others = [...names].filter((name) => !snapshot.ledger.loans.has(name));
  const named = findNamed(snapshot.catalog, { tools: others, toolsets }, readGroups);
  for (const { name } of named.tools) names.add(name);
  const ids = new Set<string | null>(named.toolsets.map(({ id }) => id));
  return selectGrants(snapshot).filter(({ tool, toolset }) => names.has(tool) || ids.has(toolset));
}

/** Ends loans at once, and says what that does. */
export function giveBack(session: Needs<"commit">, loans: readonly LoanSummary[], command: string): string {
  const { before, after } = session.commit(planReturn(loans.map(({ tool }) => tool)), { command, allOrNothing: true });
  return describeEffect(before, after, `Gave back ${plural(loans.length, "tool")}`)
    .filter(Boolean)
    .join("\n");
}

function planReturn(tools: readonly string[]): Plan {
  return { entries: tools.length > 0 ? [ownEntry(ENTRY.loans, { ended: tools })] : [] };
}

/**
 * Loans run out only between prompts: a tool that left in mid-run would cost the cached prefix. Where it would cost
 * the model its reasoning, the tool stays declared until it no longer would.
 */
export function expireLoans(session: Needs<"store" | "refresh" | "commit">): void {
  if (session.store.getState().ledger.loans.size === 0) return;
  const snapshot = session.refresh();
  const isSent = (tool: string): boolean => snapshot.onDemand.has(tool) && isLent(snapshot.ledger.loans, tool);
  const lapsed = lapsedLoans(snapshot).filter((tool) => !(isSent(tool) && isBound(snapshot)));
  if (lapsed.length > 0) session.commit(planReturn(lapsed), { command: "toolbox expiry" });
}

/** The tools whose loans have run out, or that a choice of the user's has overtaken. */
export function lapsedLoans(snapshot: Snapshot): string[] {
  const running = new Set(selectGrants(snapshot).flatMap(({ tool, promptsLeft }) => (promptsLeft === 0 ? [] : tool)));
  return [...snapshot.ledger.loans.keys()].filter((tool) => !running.has(tool));
}
