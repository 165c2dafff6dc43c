import type { Needs } from "../../pi/session.ts";
import { selectLoans } from "../../store/loans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { planReturn } from "./give-back.ts";

/** Loans run out only between prompts: a tool that left in mid-run would cost the cached prefix. */
export function expireLoans(session: Needs<"store" | "refresh" | "commit">): void {
  if (session.store.getState().ledger.loans.size === 0) return;
  const lapsed = lapsedLoans(session.refresh());
  if (lapsed.length > 0) session.commit(planReturn(lapsed), { command: "toolbox expiry" });
}

/** The tools whose loans have run out, or that a choice of the user's has overtaken. */
export function lapsedLoans(snapshot: Snapshot): string[] {
  const running = new Set(selectLoans(snapshot).flatMap(({ tool, promptsLeft }) => (promptsLeft === 0 ? [] : tool)));
  return [...snapshot.ledger.loans.keys()].filter((tool) => !running.has(tool));
}
