import { itemsIn, type JsonObject, objectIn, stringsIn } from "../util/json.ts";
import type { Shaped } from "../util/shape.ts";
import { dataOf, ENTRY, type GRANT } from "./entries.ts";

export interface Loan extends Required<Shaped<typeof GRANT>> {
  /** Prompts since it was granted or last called. */
  readonly idle: number;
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

/** The tool that a result message answers, and those that it called in turn. */
export function calledTools(result: JsonObject): string[] {
  return stringsIn([result.toolName, ...nestedCallsIn(result).map(({ name }) => name)]);
}

/** Pi records 256 calls. A script's own list has the rest, among rows for model calls, whose ids end otherwise. */
export function nestedCallsIn({ nestedCalls, details, toolCallId }: JsonObject): JsonObject[] {
  const { calls, complete } = objectIn(nestedCalls);
  const recorded = itemsIn(calls).map(objectIn);
  if (complete !== false) return recorded;
  const known = new Set(recorded.map(({ id }) => id));
  const isLeftOut = ({ id }: JsonObject): boolean =>
    typeof id === "string" && !known.has(id) && /^(.*)\/\d+$/.exec(id)?.[1] === toolCallId;
  return [...recorded, ...itemsIn(objectIn(details).calls).map(objectIn).filter(isLeftOut)];
}
