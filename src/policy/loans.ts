import type { JsonObject } from "../util/json.ts";
import type { Shaped } from "../util/shape.ts";
import { calledTools } from "./calls.ts";
import { dataOf, ENTRY, type GRANT } from "./entries.ts";

/** A loan, or a consent, which lasts and ends in the same way. A tool has at most one of the two. */
export interface Loan extends Shaped<typeof GRANT> {
  readonly reason: string;
  readonly pinned: boolean;
  /** Prompts since it was granted or last called. */
  readonly idle: number;
}

export function isLent(loans: ReadonlyMap<string, Loan>, tool: string): boolean {
  return loans.has(tool) && !loans.get(tool)?.undeclared;
}

export function applyLoanEntry(loans: Map<string, Loan>, stored: unknown): void {
  const { ended = [], granted = [] } = dataOf(ENTRY.loans, stored);
  for (const tool of ended) loans.delete(tool);
  for (const grant of granted) loans.set(grant.tool, { reason: "", pinned: false, ...grant, idle: 0 });
}

/** A loan's age comes from the transcript itself, so it follows resume and `/tree` with no entries of its own. */
export function ageLoans(loans: Map<string, Loan>, message: JsonObject): void {
  if (message.role === "user") {
    for (const loan of loans.values()) loans.set(loan.tool, { ...loan, idle: loan.idle + 1 });
  } else if (message.role === "toolResult") {
    for (const tool of calledTools(message)) {
      const loan = loans.get(tool);
      if (loan) loans.set(tool, { ...loan, idle: 0 });
    }
  }
}
