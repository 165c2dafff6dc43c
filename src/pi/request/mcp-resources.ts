import type { ToolCallEvent, ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { isServerOff, type Policy } from "../../policy/resolve.ts";
import { isMcpResourceTool } from "../../policy/tool.ts";
import { itemsIn, objectIn } from "../../util/json.ts";
import { sum } from "../../util/lists.ts";

const LISTS = ["resources", "resourceTemplates", "errors"];

/** Pi's resource tools serve every server, whatever has become of its tools. */
export function refuseResourceCall({ toolName, input }: ToolCallEvent, policy: Policy): string | undefined {
  const { server } = objectIn(input);
  if (!isResourceCall(toolName, policy) || typeof server !== "string" || !isServerOff(policy, server.trim()))
    return undefined;
  return `The MCP server ${server.trim()} is switched off. Only the user can switch it on, with /tbox.`;
}

/** A listing that names no server covers them all. */
export function scrubResourceList(event: ToolResultEvent, policy: Policy): ToolResultEventResult | undefined {
  if (!isResourceCall(event.toolName, policy)) return undefined;
  const listing = { ...objectIn(event.structuredContent) };
  const isShown = (item: unknown): boolean => !isServerOff(policy, String(objectIn(item).server));
  const lists = LISTS.filter((key) => !itemsIn(listing[key]).every(isShown));
  if (lists.length === 0) return undefined;
  for (const key of lists) listing[key] = itemsIn(listing[key]).filter(isShown);
  // Pi may have cut its own text, and ours is to be no longer.
  const room = sum(event.content.map((part) => (part.type === "text" ? part.text.length : 0)));
  const whole = JSON.stringify(listing);
  const text =
    whole.length > room ? `${whole.slice(0, room).toWellFormed()}\n[Cut. Name a server to list the rest.]` : whole;
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(whole) };
}

function isResourceCall(name: string, { catalog }: Policy): boolean {
  const tool = catalog.tools.get(name);
  return tool !== undefined && isMcpResourceTool(tool);
}
