import type { ToolLoadout } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../util/refusal.ts";

/**
 * Pi does not say which MCP servers have resources. But its resource tool, asked for a server that cannot exist,
 * lists them in its error before it contacts any. Undefined while there is no such tool, or no such answer.
 */
export async function askResourceServers({ registered }: ToolLoadout): Promise<string[] | undefined> {
  const tool = registered.find(({ name }) => name === "read_mcp_resource");
  try {
    await tool?.execute("tbox", { server: "(none)", uri: "none" });
  } catch (error) {
    return /Servers with resources: (.+)$/.exec(messageOf(error))?.[1]?.split(", ");
  }
  return undefined;
}
