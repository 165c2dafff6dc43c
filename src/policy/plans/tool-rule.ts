import { isPattern } from "../../util/pattern.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped, isLongerThan, labelled, quoted } from "../../util/text.ts";
import { adapterServers, SERVER_PREFIX, serverNamedBy } from "../adapter-servers.ts";
import type { Catalog } from "../catalog.ts";
import { ENTRY, type Entry, ownEntry } from "../entries.ts";
import { LIMITS } from "../limits.ts";
import { unknownTool } from "../names.ts";
import type { Plan } from "../plan.ts";
import type { Policy } from "../resolve.ts";
import { skillNamedBy } from "../skills.ts";
import { BUILT_IN_NAMES, isBuiltIn, type Tool } from "../tool.ts";
import type { ToolRule } from "../tool-rules.ts";
import { ruleMatches } from "../tool-rules.ts";
import type { ToolsetState } from "../toolset.ts";
import { refuseUnderFocus } from "./toggle.ts";

/** Plain `on` lets a tool follow its toolset, and `always` declares it while that is on demand. */
export type ToolChoice = ToolsetState | "always";

/** Adds a rule for each name or pattern. One bad name refuses them all. */
export function planToolRules(policy: Policy, patterns: readonly string[], choice: ToolChoice): Plan | Refusal {
  const refusal =
    refuseUnderFocus(policy) ?? patterns.map((pattern) => refusePattern(policy, pattern, choice)).find(Boolean);
  if (refusal) return refusal;
  const enabled = choice !== "off";
  const rules = patterns.map((pattern): ToolRule => {
    const builtIn = BUILT_IN_NAMES.has(pattern.toLowerCase()) || builtInNamed(policy.catalog, pattern) !== undefined;
    return {
      pattern,
      enabled,
      ...((choice === "auto" || choice === "always") && { mode: choice }),
      ...(builtIn && { builtIn }),
    };
  });
  const released = releaseEntries(policy, enabled ? patterns.map((pattern) => pattern.toLowerCase()) : []);
  const insists = enabled && rules.some(({ builtIn }) => builtIn);
  return { entries: [ownEntry(ENTRY.toolRules, { rules }), ...released], insists };
}

function builtInNamed({ tools }: Catalog, name: string): Tool | undefined {
  const tool = tools.get(name) ?? tools.get(name.toLowerCase());
  return tool && isBuiltIn(tool) ? tool : undefined;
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

export function toolsMatching({ tools, adapter }: Catalog, pattern: string): Tool[] {
  if (serverNamedBy(pattern) !== undefined) {
    const servers = [...adapterServers(adapter, [{ pattern }])].filter(([name]) =>
      ruleMatches(pattern, SERVER_PREFIX + name),
    );
    return servers.flatMap(([, names]) => names.flatMap((name) => tools.get(name) ?? []));
  }
  return [...tools.values()].filter(({ name }) => ruleMatches(pattern, name));
}

function refusePattern({ catalog, rules }: Policy, pattern: string, choice: ToolChoice): Refusal | undefined {
  if (isLongerThan(pattern, LIMITS.queryChars)) {
    return new Refusal(`A pattern holds at most ${grouped(LIMITS.queryChars)} characters. Shorten it.`);
  }
  const skill = skillNamedBy(pattern);
  if (skill !== undefined) return new Refusal(`${quoted(pattern)} is no tool. Use /tbox skill ${skill} on|off|auto.`);
  if (choice === "auto" && builtInNamed(catalog, pattern))
    return new Refusal(`${pattern} is built into Pi, and cannot be on demand by itself. Use on or off.`);
  const matches = toolsMatching(catalog, pattern);
  if (serverNamedBy(pattern) !== undefined) {
    const servers = [...adapterServers(catalog.adapter, []).keys()].map((name) => SERVER_PREFIX + name);
    const isKnown = [...servers, ...rules.map((rule) => rule.pattern)].some((name) => ruleMatches(pattern, name));
    if (isKnown || (catalog.adapter && !catalog.adapter.servers)) return undefined;
    return new Refusal(
      `${quoted(pattern)} is no server of pi-mcp-adapter. ${labelled("It has", servers) || "For one of Pi's own, use /tbox +<server> off."}`,
    );
  }
  const mayArrive =
    isPattern(pattern) || rules.some((rule) => rule.pattern === pattern) || belongsToLateServer(catalog, pattern);
  if (matches.length > 0 || mayArrive) return undefined;
  if (BUILT_IN_NAMES.has(pattern.toLowerCase()))
    return new Refusal(`Pi has not registered ${pattern}. Check the --tools and --exclude-tools that it started with.`);
  return new Refusal(`${unknownTool(catalog, pattern)} A pattern with * also covers tools that are not here yet.`);
}

function belongsToLateServer({ toolsets }: Catalog, name: string): boolean {
  return toolsets.values().some(({ label, tools }) => tools.length === 0 && ruleMatches(`${label}__*`, name));
}
