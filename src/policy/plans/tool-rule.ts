import { isPattern } from "../../util/pattern.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped, isLongerThan, listed } from "../../util/text.ts";
import type { Catalog } from "../catalog.ts";
import { ENTRY, type Entry, ownEntry } from "../entries.ts";
import { LIMITS } from "../limits.ts";
import { unknownTool } from "../names.ts";
import type { Plan } from "../plan.ts";
import type { Policy } from "../resolve.ts";
import { isBuiltIn, type Tool } from "../tool.ts";
import { ruleMatches } from "../tool-rules.ts";
import { refuseUnderFocus } from "./toggle.ts";

/** Adds a rule for each name or pattern. One bad name refuses them all. */
export function planToolRules(policy: Policy, patterns: readonly string[], enabled: boolean): Plan | Refusal {
  const released = releaseEntries(policy, enabled ? patterns.map((pattern) => pattern.toLowerCase()) : []);
  const ruled = patterns.filter((pattern) => !enabled || !isWithheld(policy, pattern.toLowerCase()));
  const refusal = refuseUnderFocus(policy) ?? ruled.map((pattern) => refusePattern(policy, pattern)).find(Boolean);
  if (refusal) return refusal;
  const rules = ruled.map((pattern) => ({ pattern, enabled }));
  return { entries: [...(rules.length > 0 ? [ownEntry(ENTRY.toolRules, { rules })] : []), ...released] };
}

/** Lets Pi's own tools have the names that were held off for an extension which is gone. */
export function releaseEntries(policy: Pick<Policy, "catalog" | "ledger">, names: readonly string[]): Entry[] {
  const released = names.filter((name) => isWithheld(policy, name));
  return released.length > 0 ? [ownEntry(ENTRY.held, { removed: [], dormant: [], missing: [], released })] : [];
}

function isWithheld({ catalog, ledger }: Pick<Policy, "catalog" | "ledger">, name: string): boolean {
  const tool = catalog.tools.get(name);
  return tool !== undefined && isBuiltIn(tool) && ledger.withheld.includes(name);
}

export function toolsMatching({ tools }: Catalog, pattern: string): Tool[] {
  return [...tools.values()].filter(({ name }) => ruleMatches(pattern, name));
}

function refusePattern({ catalog, rules }: Policy, pattern: string): Refusal | undefined {
  if (isLongerThan(pattern, LIMITS.queryChars)) {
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
