import { itemsIn, type JsonObject, objectIn, stringsIn } from "../util/json.ts";

export interface Loan {
  readonly tool: string;
  /** The `persistKey` of its toolset: a newer toggle of that toolset ends the loan. */
  readonly key: string;
  readonly reason: string;
  /** How many prompts it may go unused. */
  readonly ttl: number;
  readonly pinned: boolean;
  /** Prompts since it was granted or last called. */
  readonly idle: number;
}

/** Applies the data of a `tbox-loans` entry: `{ granted: [{ tool, key, reason, ttl, pinned }], ended: [tool] }`. */
export function applyLoanEntry(loans: Map<string, Loan>, data: JsonObject): void {
  for (const tool of stringsIn(data.ended)) loans.delete(tool);
  for (const grant of itemsIn(data.granted)) {
    const { tool, key, reason, ttl, pinned } = objectIn(grant);
    if (typeof tool !== "string" || typeof key !== "string" || typeof ttl !== "number") continue;
    loans.set(tool, { tool, key, reason: String(reason ?? ""), ttl, pinned: pinned === true, idle: 0 });
  }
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

/** The tool that a result message answers, and those that it called in turn. */
export function calledTools(result: JsonObject): string[] {
  const nested = itemsIn(objectIn(result.nestedCalls).calls).map((call) => objectIn(call).name);
  return stringsIn([result.toolName, ...nested]);
}
