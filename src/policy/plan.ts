import type { Entry } from "./entries.ts";
import { extendLedger } from "./ledger.ts";
import { type Policy, resolve } from "./resolve.ts";

/** What a planner returns when it does not refuse. Nothing has changed until the host commits it. */
export interface Plan {
  readonly entries: readonly Entry[];
  /** Toolsets whose tools come back if another extension took them away. */
  readonly repair?: readonly string[] | "all";
  /** Brings back also the built-ins that a rule asks for. */
  readonly insists?: boolean;
}

/** The policy as it will be once the entries are on the branch. */
export function policyAfter(policy: Policy, entries: readonly Entry[]): Policy {
  const written = entries.map((entry) => ({ type: "custom", ...entry }));
  return resolve({ ...policy, ledger: extendLedger(policy.ledger, written) });
}
