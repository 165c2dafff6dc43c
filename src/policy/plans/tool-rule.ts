import { isPattern } from "../../util/pattern.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped, listed } from "../../util/text.ts";
import type { Catalog } from "../catalog.ts";
import { ENTRY, ownEntry } from "../entries.ts";
import { LIMITS } from "../limits.ts";
import { unknownTool } from "../names.ts";
import type { Plan } from "../plan.ts";
import type { Policy } from "../resolve.ts";
import { isBuiltIn, type Tool } from "../tool.ts";
import { ruleMatches } from "../tool-rules.ts";
import { refuseUnderFocus } from "./toggle.ts";

/** Adds a rule for each name or pattern. One bad name refuses them all. */
export function planToolRules(policy: Policy, patterns: readonly string[], enabled: boolean): Plan | Refusal {
  const refusal = refuseUnderFocus(policy) ?? patterns.map((pattern) => refusePattern(policy, pattern)).find(Boolean);
  if (refusal) return refusal;
  return { entries: [ownEntry(ENTRY.toolRules, { rules: patterns.map((pattern) => ({ pattern, enabled })) })] };
}

export function toolsMatching({ tools }: Catalog, pattern: string): Tool[] {
  return [...tools.values()].filter(({ name }) => ruleMatches(pattern, name));
}

function refusePattern({ catalog, rules }: Policy, pattern: string): Refusal | undefined {
  if (pattern.length > LIMITS.queryChars) {
    return new Refusal(`A pattern holds at most ${grouped(LIMITS.queryChars)} characters. Shorten it.`);
  }
  const matches = toolsMatching(catalog, pattern);
  if (matches.length > 0 && matches.every(isBuiltIn) && !isPattern(pattern)) {
    const names = listed(matches.map(({ name }) => name));
    return new Refusal(
      `${names} is built into Pi and is read-only here. Start Pi with --exclude-tools ${names} instead.`,
    );
  }
  const mayArrive =
    isPattern(pattern) || rules.some((rule) => rule.pattern === pattern) || belongsToLateServer(catalog, pattern);
  if (matches.length > 0 || mayArrive) return undefined;
  return new Refusal(`${unknownTool(catalog, pattern)} A pattern with * also covers tools that are not here yet.`);
}

function belongsToLateServer({ toolsets, scriptServers }: Catalog, name: string): boolean {
  return (
    toolsets.values().some(({ label, tools }) => tools.length === 0 && ruleMatches(`${label}__*`, name)) ||
    scriptServers.entries().some(([server, tools]) => tools.length === 0 && ruleMatches(`mcp__${server}__*`, name))
  );
}
