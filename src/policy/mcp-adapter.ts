import type { JsonObject } from "../util/json.ts";
import { isPattern } from "../util/pattern.ts";
import { ADAPTER_ROUTES, SERVER_PREFIX, serverNamedBy } from "./adapter-servers.ts";
import { fold } from "./names.ts";
import { toolsMatching } from "./plans/tool-rule.ts";
import type { Policy } from "./resolve.ts";
import type { Tool } from "./tool.ts";
import { isLowRisk } from "./tool.ts";
import { ruleReader } from "./tool-rules.ts";
import { mcpServerName } from "./toolset-ids.ts";

/** The tool that is off, if a call of one of the adapter's proxies names one. */
export function offTargetOf(policy: Policy, proxy: string, { tool, server }: JsonObject): string | undefined {
  const via = policy.catalog.tools.get(proxy);
  if (!via || via.namespace || !/^mcp(__|$)/.test(proxy) || typeof tool !== "string") return undefined;
  const names = [tool, `${proxy === "mcp" ? server : proxy.slice("mcp__".length)}_${tool}`].map(fold);
  return [...policy.masked.keys()].find(
    (name) =>
      names.includes(fold(name)) &&
      (isOff(policy, name) || isGated(policy, name, proxy)) &&
      policy.catalog.tools.get(name)?.sourceInfo.path === via.sourceInfo.path,
  );
}

/** A tool that the adapter has not registered, or has under no prefix, is off by a rule and with its server's proxy. */
export function isAdapterToolOff(
  policy: Policy,
  server: string,
  name: string,
  isCalled: (tool: string) => boolean,
): boolean {
  const own = policy.catalog.tools.has(name) ? name : `mcp__${mcpServerName(server)}`;
  const routes = ADAPTER_ROUTES.filter((route) => policy.catalog.tools.has(route) && !isOff(policy, route));
  if (!isCalled(own) && routes.some((route) => isGated(policy, own, route))) return true;
  const rule = ruleReader(policy.rules)(name, SERVER_PREFIX + server);
  if (policy.catalog.tools.has(name)) return isOff(policy, name) || rule?.enabled === false;
  const isBarred = policy.ledger.profile?.definition.readOnly === true && !isLowRisk(policy.lowRisk, { name });
  return rule?.enabled === false || isBarred || isOff(policy, `mcp__${mcpServerName(server)}`);
}

/** For rules that may concern the adapter's tools. */
export function describeAdapterRoutes({ catalog, masked }: Policy, patterns: readonly string[]): string {
  const routes = ADAPTER_ROUTES.flatMap((name) => (masked.has(name) ? [] : (catalog.tools.get(name) ?? [])));
  const isAdapters = ({ sourceInfo }: Tool): boolean => sourceInfo.path === routes[0]?.sourceInfo.path;
  const concerns = (pattern: string): boolean => {
    const matches = toolsMatching(catalog, pattern).filter(({ name }) => !ADAPTER_ROUTES.includes(name));
    return (
      serverNamedBy(pattern) !== undefined || matches.some(isAdapters) || (matches.length === 0 && isPattern(pattern))
    );
  };
  if (routes.length === 0 || !patterns.some(concerns)) return "";
  return (
    `Calls through ${routes.map(({ name }) => name).join(" and ")} are refused too, ` +
    "unless pi-mcp-adapter is older than 2.20 or another extension approves them first."
  );
}

/** On demand by a rule while a route to it is declared, so that nothing has passed the gate of `toolbox`. */
function isGated({ masked, onDemand }: Policy, name: string, route: string): boolean {
  return masked.get(name) === "on-demand" && !onDemand.has(route);
}

/** On demand is not off where the route itself had to be borrowed. */
function isOff({ masked }: Policy, name: string): boolean {
  return masked.has(name) && masked.get(name) !== "on-demand";
}
