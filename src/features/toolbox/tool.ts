import type { TextContent } from "@earendil-works/pi-ai";
import type { ToolDefinition, ToolRenderers } from "@earendil-works/pi-coding-agent";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import { Refusal } from "../../util/refusal.ts";
import { safeText } from "../../util/text.ts";
import { activate, deactivate, plan } from "./actions/activate.ts";
import { explain } from "./actions/explain.ts";
import { recommend, search } from "./actions/search.ts";
import { doctor, status } from "./actions/status.ts";
import { describeToolbox } from "./description.ts";
import { createFinder, type Match } from "./finder.ts";
import type { Uses } from "./needs.ts";
import { type OnDemand, onDemandToolsets } from "./on-demand.ts";
import { PARAMETERS, tidyCall } from "./parameters.ts";

type Toolbox = ToolDefinition<typeof PARAMETERS, object>;

const ACTIONS = { search, recommend, explain, plan, activate, deactivate, status, doctor };

export function toolboxTool(session: Uses, renderers: ToolRenderers, prompt: () => string): Toolbox {
  const finder = createFinder();
  let onDemand: readonly OnDemand[] = [];
  const find = (query: string): Promise<Match[]> => finder(onDemand, query);

  const tool: Toolbox = {
    ...renderers,
    name: TOOLBOX_TOOL,
    label: "Toolbox",
    description: describeToolbox([]),
    parameters: PARAMETERS,
    exposure: "model-only",
    defaultActive: false,
    // Two questions to the user must not overlap.
    executionMode: "sequential",
    prepareArguments: tidyCall,
    // Pi calls this as each server's tools arrive, and again as it fixes a request, after every handler.
    prepareLoadout: () => {
      session.refreshSoon();
      return { descriptions: { [TOOLBOX_TOOL]: tool.description } };
    },
    execute: async (_id, call, signal, _onUpdate, ctx) => {
      const { action } = call;
      const textOf = (lines: readonly string[]): TextContent[] => [{ type: "text", text: safeText(lines.join("\n")) }];
      try {
        const { lines, details } = await ACTIONS[action](call, { session, ctx, signal, find, prompt: prompt() });
        return { content: textOf(lines), details: { action, ...details } };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { content: textOf([`Refused: ${error.message}`]), details: { action }, isError: true };
      }
    },
  };

  // Changed in place, so that cost reports count the index. Registering again would wake every tool in --tools.
  session.store.subscribe((snapshot) => {
    onDemand = onDemandToolsets(snapshot);
    const description = describeToolbox(onDemand);
    if (description === tool.description) return;
    tool.description = description;
    session.noticeToolEdit();
  });
  return tool;
}
