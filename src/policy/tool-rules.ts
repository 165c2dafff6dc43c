// Tool rules give single tools a state, by name or by pattern.
import { isPattern, matchesPattern } from "../util/pattern.ts";
import type { Shaped } from "../util/shape.ts";
import { SERVER_PREFIX } from "./adapter-servers.ts";
import type { TOOL_RULE } from "./entries.ts";
import { BUILT_IN_NAMES } from "./tool.ts";
import type { ToolsetState } from "./toolset.ts";

export interface ToolRule extends Shaped<typeof TOOL_RULE> {
  /** When a session rule was made. */
  readonly at?: string;
}

export interface TieredRule extends ToolRule {
  readonly tier: "global" | "project" | "profile" | "session";
}

export function trimmed(rules: readonly ToolRule[] = []): ToolRule[] {
  return rules.map((rule) => ({ ...rule, pattern: rule.pattern.trim() }));
}

export function ruleMatches(pattern: string, tool: string): boolean {
  return matchesPattern(comparable(pattern), comparable(tool));
}

/** Pi turns each `-` of an MCP server's or tool's name into `_`, and users write the name that they configured. */
function comparable(name: string): string {
  const lower = name.toLowerCase();
  return lower.startsWith("mcp__") || lower.startsWith(SERVER_PREFIX) ? lower.replaceAll("-", "_") : lower;
}

/** A pattern never takes a tool that bears a built-in's name. */
function spares(rule: ToolRule, tool: string): boolean {
  return stateSetBy(rule) !== "on" && BUILT_IN_NAMES.has(tool) && isPattern(rule.pattern);
}

export function stateSetBy({ enabled, mode }: ToolRule): ToolsetState {
  return !enabled ? "off" : mode === "auto" ? "auto" : "on";
}

/** Finds the last rule that matches a tool, or names it by `alias`. Plain names are looked up, however many there are. */
export function ruleReader<Rule extends ToolRule>(
  rules: readonly Rule[],
): (tool: string, alias?: string) => Rule | undefined {
  const ranked = rules.map((rule, rank) => ({ pattern: comparable(rule.pattern), rule, rank }));
  const names = new Map(ranked.map((each) => [each.pattern, each]));
  const patterns = ranked.filter(({ pattern }) => isPattern(pattern));
  return (tool, alias) => {
    if (ranked.length === 0) return undefined;
    const name = comparable(tool);
    const own = names.get(name);
    const aliased = alias === undefined ? undefined : names.get(comparable(alias));
    const named = aliased && aliased.rank > (own?.rank ?? -1) ? aliased : own;
    const later = patterns.findLast(
      ({ pattern, rule, rank }) =>
        rank > (named?.rank ?? -1) &&
        matchesPattern(pattern, pattern.startsWith(SERVER_PREFIX) ? comparable(alias ?? "") : name) &&
        !spares(rule, name),
    );
    return (later ?? named)?.rule;
  };
}

/** Whether a rule has a say in a tool of Pi's own. */
export function namesBuiltIn({ builtIn, pattern }: ToolRule, tool: string): boolean {
  return builtIn === true && pattern.toLowerCase() === tool.toLowerCase();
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
