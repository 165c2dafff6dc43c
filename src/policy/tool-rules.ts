import { isPattern, matchesPattern } from "../util/pattern.ts";
import type { Shaped } from "../util/shape.ts";
import type { TOOL_RULE } from "./entries.ts";
import { BUILT_IN_NAMES } from "./tool.ts";

export interface ToolRule extends Shaped<typeof TOOL_RULE> {
  /** When a session rule was made. */
  readonly at?: string;
}

export interface TieredRule extends ToolRule {
  readonly tier: "global" | "project" | "session";
}

export function trimmed(rules: readonly ToolRule[] = []): ToolRule[] {
  return rules.map(({ pattern, enabled }) => ({ pattern: pattern.trim(), enabled }));
}

export function ruleMatches(pattern: string, tool: string): boolean {
  return matchesPattern(comparable(pattern), comparable(tool));
}

/** Pi turns each `-` of an MCP server's or tool's name into `_`, and users write the name that they configured. */
function comparable(name: string): string {
  const lower = name.toLowerCase();
  return lower.startsWith("mcp__") ? lower.replaceAll("-", "_") : lower;
}

/** A pattern never takes a tool that bears a built-in's name. */
export function spares({ pattern, enabled }: ToolRule, tool: string): boolean {
  return !enabled && BUILT_IN_NAMES.has(tool) && isPattern(pattern);
}

/** Whether the rules switch a tool off: the last match wins. Plain names are looked up, however many there are. */
export function ruledOut(rules: readonly ToolRule[]): (tool: string) => boolean {
  const ranked = rules.map(({ pattern, enabled }, rank) => ({ pattern: comparable(pattern), enabled, rank }));
  const names = new Map(ranked.map((rule) => [rule.pattern, rule]));
  const patterns = ranked.filter(({ pattern }) => isPattern(pattern));
  return (tool) => {
    const name = comparable(tool);
    const named = names.get(name);
    const later = patterns.findLast(
      (rule) => rule.rank > (named?.rank ?? -1) && matchesPattern(rule.pattern, name) && !spares(rule, name),
    );
    return (later ?? named)?.enabled === false;
  };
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
