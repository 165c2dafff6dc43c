// What a row has cost in this session. A parent's is the sum of the rows under it.
import type { Amount } from "../../../src/archive/statement.ts";
import { dollars } from "../../../src/cost/estimate.ts";
import type { Spending } from "../../../src/features/toolsets/screen/spending.ts";
import { sum } from "../../../src/util/lists.ts";
import { plural } from "../../../src/util/text.ts";
import { windowSize } from "../cost/cost-fields.ts";
import type { Row } from "../list/rows.ts";

/** Dollars, or tokens where the session has no prices. 0 until the session has been read. */
export function spentOn(row: Row, spending: Spending | undefined): number {
  return spending ? totalOf(amountsOf(row, spending), spending) : 0;
}

/** In at most eight columns. */
export function spentText(spent: number, { isPriced }: Spending): string {
  return isPriced ? dollars(spent) : `${windowSize(Math.round(spent))} tok`;
}

/** Such as `$0.0410 in this session: results $0.0380, declaration $0.0030`. Blank for a row that has cost nothing. */
export function describeSpent(row: Row, spending: Spending | undefined): string {
  const spent = spentOn(row, spending);
  if (!spending || spent <= 0) return "";
  const worded = (amount: number): string =>
    spending.isPriced ? dollars(amount) : plural(Math.round(amount), "token");
  const details = [...Map.groupBy(amountsOf(row, spending), ({ detail }) => detail)]
    .map(([detail, amounts]) => ({ detail, amount: totalOf(amounts, spending) }))
    .sort((a, b) => b.amount - a.amount)
    .map(({ detail, amount }) => `${detail} ${worded(amount)}`);
  return `${worded(spent)} in this session${details.length > 1 ? `: ${details.join(", ")}` : ""}`;
}

function amountsOf({ kind, name, tools }: Row, { parts }: Spending): (Amount & { readonly detail: string })[] {
  if (kind === "file") return [...(parts.get(`file:${name}`) ?? [])];
  // A skill's row goes by `skill:<name>` already.
  const prefix = kind === "skill" || kind === "skills" ? "" : "tool:";
  return tools.flatMap((tool) => parts.get(prefix + tool.name) ?? []);
}

function totalOf(amounts: readonly Amount[], { isPriced }: Spending): number {
  return sum(amounts.map(({ cost, tokens }) => (isPriced ? cost : tokens)));
}
