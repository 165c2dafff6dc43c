import type { Host } from "../../pi/host.ts";
import { selectLoans } from "../../store/loans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { planReturn } from "./give-back.ts";

/** Loans run out only between prompts: a tool that left in mid-run would cost the cached prefix. */
export function installExpiry(host: Host): void {
  const expire = (): void => {
    if (host.store.getState().ledger.loans.size === 0) return;
    const lapsed = lapsedLoans(host.refresh());
    if (lapsed.length > 0) host.commit(planReturn(lapsed), { command: "toolbox expiry" });
  };
  host.pi.on("agent_settled", expire);
  // After /tree or a killed run, a branch can end on a loan that has run out.
  host.pi.on("before_agent_start", expire);
}

/** The tools whose loans have run out, or that a choice of the user's has overtaken. */
export function lapsedLoans(snapshot: Snapshot): string[] {
  const running = new Set(selectLoans(snapshot).flatMap(({ tool, promptsLeft }) => (promptsLeft === 0 ? [] : tool)));
  return [...snapshot.ledger.loans.keys()].filter((tool) => !running.has(tool));
}
