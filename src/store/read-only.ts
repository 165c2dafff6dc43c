// What the user has to know about a read-only profile: that it no longer is one, or that it took a whole server.
import { adapterServers, SERVER_PREFIX } from "../policy/adapter-servers.ts";
import type { Policy } from "../policy/resolve.ts";
import { isLowRisk, mcpServerOf } from "../policy/tool.ts";
import { listed, plural } from "../util/text.ts";

/** How servers begin the names of tools that only read. */
const READING_NAME = /^(get|list|search|read)[_-]/;
const MOST_SERVERS = 5;

/** Blank unless a change has let a tool that may write through a read-only profile, or has ended the last exception. */
export function describeExceptions(before: Policy, after: Policy): string {
  const { name, definition } = after.ledger.profile ?? {};
  const isSameProfile = name === before.ledger.profile?.name;
  const earlier = isSameProfile ? before.excepted : [];
  if (after.excepted.length === 0)
    return earlier.length > 0 && definition?.readOnly ? `The profile ${name} is read-only again.` : "";
  if (after.excepted.every((tool) => earlier.includes(tool))) return "";
  const tools = after.excepted.slice(0, 8).join(" ");
  return `The profile ${name} is ${isSameProfile ? "no longer" : "not wholly"} read-only: the model may write with ${listed(after.excepted)}. /tbox tool ${tools} off ends that.`;
}

/** For each server that lost every tool for want of a read-only mark. `among` keeps to the servers of those tools. */
export function describeBarredServers(policy: Policy, among?: readonly string[]): string[] {
  if (policy.barred.size === 0) return [];
  const isUnmarked = (name: string): boolean => !isLowRisk(policy.lowRisk, policy.catalog.tools.get(name) ?? { name });
  const isShutOut = ({ tools }: Server): boolean =>
    tools.some((name) => policy.barred.has(name) && (among?.includes(name) ?? true)) &&
    tools.every((name) => isUnmarked(name) && policy.masked.has(name) && !policy.onDemand.has(name));
  const servers = serversIn(policy).filter(isShutOut);
  const more = servers.slice(MOST_SERVERS).map(({ name }) => name);
  return [
    ...servers.slice(0, MOST_SERVERS).map((server) => describeServer(server, policy)),
    ...(more.length > 0 ? [`The same goes for ${listed(more)}.`] : []),
  ];
}

interface Server {
  readonly name: string;
  readonly tools: readonly string[];
}

function serversIn({ catalog, rules }: Policy): Server[] {
  const own = [...Map.groupBy(catalog.tools.values(), mcpServerOf)].flatMap(([name, tools]) =>
    name === undefined ? [] : { name, tools: tools.map((tool) => tool.name) },
  );
  const adapted = [...adapterServers(catalog.adapter, rules)].map(([name, tools]) => ({
    name: SERVER_PREFIX + name,
    tools,
  }));
  return [...own, ...adapted];
}

function describeServer({ name, tools }: Server, { pins, lowRisk = [] }: Policy): string {
  const bareServer = name.replace(SERVER_PREFIX, "").replaceAll("-", "_");
  const patterns = tools.flatMap((tool) => {
    const prefix = [`mcp__${name}__`, `${bareServer}_`].find((start) => tool.startsWith(start)) ?? "";
    const verb = READING_NAME.exec(tool.slice(prefix.length))?.[0];
    return prefix && verb ? `${prefix}${verb}*` : [];
  });
  const lead = `All of ${name} is off: it marks none of its ${plural(tools.length, "tool")} as read-only.`;
  if (patterns.length === 0)
    return `${lead} To allow some, name them under tbox.toolbox.readOnly in ${pins.global.path}, then /reload.`;
  const setting = JSON.stringify({ toolbox: { readOnly: [...lowRisk, ...[...new Set(patterns)].sort()] } });
  return `${lead} To allow those that only read, put "tbox": ${setting} in ${pins.global.path}, then /reload.`;
}
