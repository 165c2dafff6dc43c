import { itemsIn, objectIn } from "./json.ts";
import { matchesPattern } from "./pattern.ts";

export interface ToolRule {
  readonly pattern: string;
  readonly enabled: boolean;
  /** When a session rule was made. */
  readonly at?: string;
}

export interface TieredRule extends ToolRule {
  readonly tier: "global" | "project" | "session";
}

export function rulesIn(stored: unknown): ToolRule[] {
  return itemsIn(stored).flatMap((item) => {
    const { pattern, enabled } = objectIn(item);
    return typeof pattern === "string" && typeof enabled === "boolean" ? [{ pattern: pattern.trim(), enabled }] : [];
  });
}

export function ruleMatches(pattern: string, tool: string): boolean {
  return matchesPattern(pattern.toLowerCase(), tool.toLowerCase());
}

/** The last match wins. */
export function decidingRule<Rule extends ToolRule>(rules: readonly Rule[], tool: string): Rule | undefined {
  return rules.findLast((rule) => ruleMatches(rule.pattern, tool));
}

/** Appends rules, dropping the earlier ones that a rule with the same pattern makes dead. */
export function withRules<Rule extends ToolRule>(rules: readonly Rule[], added: readonly Rule[]): Rule[] {
  const byPattern = new Map<string, Rule>();
  for (const rule of [...rules, ...added]) {
    byPattern.delete(rule.pattern);
    byPattern.set(rule.pattern, rule);
  }
  return [...byPattern.values()];
}
