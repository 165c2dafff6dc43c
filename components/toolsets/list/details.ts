import { tokensIn } from "../../../src/cost/estimate.ts";
import { toolReasons, toolsetReasons } from "../../../src/features/toolsets/reasons.ts";
import { mcpServerOf } from "../../../src/policy/tool.ts";
import type { Snapshot } from "../../../src/store/snapshot.ts";
import { totalChars } from "../../../src/store/summaries.ts";
import { grouped, listed, oneLine, plural } from "../../../src/util/text.ts";
import type { Row } from "./rows.ts";

export interface Details {
  readonly description: string;
  readonly source: string;
  readonly cost: string;
  readonly rule: string;
}

/** More than any panel shows, so a description of megabytes costs no more than a short one. */
const LONGEST_DESCRIPTION = 1_000;

export function detailsOf(snapshot: Snapshot, { section, tool }: Row): Details {
  const registered = tool && snapshot.catalog.tools.get(tool.name);
  if (tool && registered) {
    return {
      description: oneLine(registered.description.slice(0, LONGEST_DESCRIPTION)),
      source: sourceOf(snapshot, tool.name),
      cost: costText(tool.active ? tool.chars : 0, tool.chars),
      rule: toolReasons(snapshot, registered)[0].text,
    };
  }
  const toolset = snapshot.catalog.toolsets.get(section.name);
  const chars = totalChars(section.tools.filter(({ active }) => active));
  const cost = costText(section.toolset?.chars ?? chars, section.toolset?.fullChars ?? chars);
  if (!toolset) {
    const description = section.server
      ? `Switches this server's tools, also for calls through mcp. In a command or a profile, its name is ${section.name}.`
      : "Pi decides whether these tools are declared. Each can be switched by itself.";
    return { description, source: section.server ? "pi-mcp-adapter" : "Pi", cost, rule: "not a toolset" };
  }
  const about = toolset.description ?? `${toolset.label}, ${plural(toolset.tools.length, "tool")}.`;
  const reach = toolset.isScriptOnly ? " Only scripts and tool_search reach them, so on is on demand." : "";
  const requires = toolset.requires.length > 0 ? ` Requires ${listed(toolset.requires)}.` : "";
  return {
    description: oneLine(about.slice(0, LONGEST_DESCRIPTION) + reach + requires),
    source: sourceOf(snapshot, toolset.tools[0]),
    cost,
    rule: toolsetReasons(snapshot, toolset)[0].text,
  };
}

export function sourceOf({ catalog }: Snapshot, name: string | undefined): string {
  const tool = name === undefined ? undefined : catalog.tools.get(name);
  if (!tool) return "an MCP server that has not connected";
  const server = mcpServerOf(tool);
  if (server) return `MCP server ${server}`;
  const described = catalog.ownerOf.get(tool.name)?.origin;
  if (described) return described;
  const { source, path, origin } = tool.sourceInfo;
  if (source === "builtin") return "Pi";
  return origin === "package" && source !== "cli" ? source : path;
}

function costText(now: number, whenOn: number): string {
  const current = now > 0 ? `${grouped(now)} chars a request, about ${grouped(tokensIn(now))} tokens` : "nothing now";
  return whenOn > now ? `${current}; ${grouped(whenOn)} chars when on` : current;
}
