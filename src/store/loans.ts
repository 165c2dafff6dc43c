import { toolboxSettings } from "../config/toolbox-settings.ts";
import type { Loan } from "../policy/loans.ts";
import { isLent } from "../policy/loans.ts";
import { withRequirements } from "../policy/requires.ts";
import type { Policy } from "../policy/resolve.ts";
import { TOOLBOX_TOOL } from "../policy/tool.ts";
import { by } from "../util/lists.ts";
import { plural } from "../util/text.ts";
import type { Snapshot } from "./snapshot.ts";

/** `--json` and the tool's `details` carry this, so its fields are a promise. */
export interface LoanSummary {
  readonly tool: string;
  /** Null once its extension or server is gone. */
  readonly toolset: string | null;
  readonly reason: string;
  readonly ttl: number;
  readonly pinned: boolean;
  /** How many more prompts it may go unused. Null if it is pinned, or required by what is pinned. */
  readonly promptsLeft: number | null;
  readonly active: boolean;
  readonly chars: number;
}

/** The loans in force, by tool name. */
export function selectLoans(snapshot: Snapshot): LoanSummary[] {
  return selectGrants(snapshot).filter(({ tool }) => isLent(snapshot.ledger.loans, tool));
}

/** The tools that are not read-only, and that the model may call through `toolbox` with no more questions. */
export function selectConsents(snapshot: Snapshot): LoanSummary[] {
  return selectGrants(snapshot).filter(({ tool }) => !isLent(snapshot.ledger.loans, tool));
}

/** Loans and consents. A required toolset's last at least as long as those that require it. */
export function selectGrants(snapshot: Snapshot): LoanSummary[] {
  return grantsIn(snapshot).map((grant) => ({
    ...grant,
    promptsLeft: grant.promptsLeft && Math.max(0, grant.promptsLeft),
  }));
}

/** Whether a loan has outlasted the time that the user agreed to, as one does that is kept for a model's reasoning. */
export function isOverdue(snapshot: Snapshot, tool: string): boolean {
  const loan = snapshot.ledger.loans.get(tool);
  if (!loan || ownTime(loan) >= 0 || !toolboxSettings(snapshot).confirm) return false;
  return grantsIn(snapshot).some((grant) => grant.tool === tool && (grant.promptsLeft ?? 0) < 0);
}

/** `promptsLeft` is negative past a loan's last prompt. */
function grantsIn(snapshot: Snapshot): LoanSummary[] {
  const { catalog, ledger, active, costOf } = snapshot;
  if (ledger.loans.size === 0) return [];
  const ownerOf = ownerReader(snapshot);
  const loans = [...ledger.loans.values()].filter((loan) => !isOverruled(snapshot, loan.tool, ownerOf(loan)));
  const requiredFor = new Map<string | null, number>();
  for (const [id, held] of Map.groupBy(loans, ownerOf)) {
    if (id === null) continue;
    const longest = held.reduce((most, loan) => Math.max(most, ownTime(loan)), -1);
    for (const required of withRequirements(catalog.known, [id])) {
      if (required !== id) requiredFor.set(required, Math.max(longest, requiredFor.get(required) ?? -1));
    }
  }
  return loans
    .map((loan) => {
      const { tool, reason, ttl, pinned, undeclared } = loan;
      const toolset = ownerOf(loan);
      const left = Math.max(ownTime(loan), requiredFor.get(toolset) ?? -1);
      const promptsLeft = left === Infinity ? null : left;
      const chars = undeclared ? 0 : costOf(tool);
      return { tool, toolset, reason, ttl, pinned, promptsLeft, active: active.has(tool), chars };
    })
    .sort(by("tool"));
}

export function timeLeft({ pinned, promptsLeft }: Pick<LoanSummary, "pinned" | "promptsLeft">): string {
  if (promptsLeft === null) return pinned ? "pinned" : "while required";
  return promptsLeft === 0 ? "last prompt" : `${plural(promptsLeft, "prompt")} left`;
}

function ownTime({ pinned, ttl, idle }: Loan): number {
  return pinned ? Infinity : ttl - idle;
}

/** By the stored key too, as the tools of a server that is slow to return have no owner yet. */
function ownerReader({ catalog }: Policy): (loan: Loan) => string | null {
  const idOfKey = new Map([...catalog.known.values()].map(({ persistKey, id }) => [persistKey, id]));
  return ({ tool, key }) => catalog.ownerOf.get(tool)?.id ?? idOfKey.get(key) ?? null;
}

/** A toggle ends a loan in the ledger itself. A changed default does not. */
function isOverruled({ catalog, masked, onDemand, decisions }: Policy, tool: string, toolset: string | null): boolean {
  if (onDemand.has(tool)) return false;
  const isSettled = catalog.tools.has(tool) && catalog.internalTools.has(TOOLBOX_TOOL);
  return isSettled || masked.has(tool) || (toolset !== null && decisions.get(toolset)?.chosen !== "auto");
}
