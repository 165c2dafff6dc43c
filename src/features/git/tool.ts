import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { PARAMETERS, queryIn } from "./query.ts";

export const GIT_TOOL = "tbox_git";

export function gitTool(): ToolDefinition<typeof PARAMETERS, undefined> {
  return {
    name: GIT_TOOL,
    label: "Git",
    description: "Reads the git repository. diff with revision HEAD has all uncommitted changes to tracked files.",
    parameters: PARAMETERS,
    exposure: "model-only",
    annotations: { readOnlyHint: true },
    prepareArguments: queryIn,
    async execute(_callId, query, signal, _onUpdate, { cwd }) {
      const { answer } = await import("./answer.ts");
      return { content: [{ type: "text", text: await answer(query, { cwd, signal }) }], details: undefined };
    },
  };
}
