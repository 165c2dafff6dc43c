import type { ToolDefinition, ToolLoadout } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { ANCHOR_TOOL } from "../../policy/tool.ts";

/**
 * Pi has no event for a change of the active set, but it calls every active tool's `prepareLoadout`.
 * This tool exists for that call alone, and hides itself from every request.
 * `onLoadout` gets the new loadout and returns the names that requests must leave out.
 */
export function anchorTool(onLoadout: (loadout: ToolLoadout) => readonly string[]): ToolDefinition {
  return {
    name: ANCHOR_TOOL,
    label: "tbox",
    description: "Internal to tbox. Does nothing.",
    parameters: Type.Object({}),
    exposure: "model-only",
    prepareLoadout: (loadout) => ({
      hiddenDeclarations: [ANCHOR_TOOL, ...onLoadout(loadout)],
    }),
    execute: async () => ({ content: [{ type: "text", text: "This tool does nothing." }], details: undefined }),
  };
}
