import { mcpServerOf } from "../../../src/policy/tool.ts";
import type { Snapshot } from "../../../src/store/snapshot.ts";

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
