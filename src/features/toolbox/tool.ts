import type { ToolDefinition, ToolRenderers } from "@earendil-works/pi-coding-agent";
import type { LiveState } from "../../policy/drift.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import { stringsIn } from "../../util/json.ts";
import { Refusal } from "../../util/refusal.ts";
import { textOf } from "./actions/action.ts";
import { activate, deactivate, plan } from "./actions/activate.ts";
import type { CallContext } from "./actions/call.ts";
import { callTool } from "./actions/call.ts";
import { explain } from "./actions/explain.ts";
import { recommend, search } from "./actions/search.ts";
import { doctor, status } from "./actions/status.ts";
import { describeToolbox } from "./description.ts";
import { createFinder } from "./finder.ts";
import type { Uses } from "./needs.ts";
import { PARAMETERS } from "./parameters.ts";
import { tidyCall } from "./tidy-call.ts";

type Toolbox = ToolDefinition<typeof PARAMETERS, object>;

const ACTIONS = { search, recommend, explain, plan, activate, deactivate, status, doctor };

/** `follow` brings the index up to date with the window of the model in use. */
export function toolboxTool(
  session: Uses,
  renderers: ToolRenderers,
  prompt: () => string,
): { tool: Toolbox; follow: (contextWindow?: number) => void; describeIn: (live: LiveState) => string } {
  const find = createFinder();
  let last: Promise<unknown> = Promise.resolve();
  const inTurn: CallContext["inTurn"] = (step) => {
    const result = last.then(step);
    last = result.catch(() => {});
    return result;
  };

  const tool: Toolbox = {
    ...renderers,
    name: TOOLBOX_TOOL,
    label: "Toolbox",
    description: describeToolbox(undefined),
    parameters: PARAMETERS,
    exposure: "model-only",
    defaultActive: false,
    // Pi then waits for that tool's server, should it be connecting.
    reachesTools: ({ tool }) => stringsIn([tool]),
    prepareArguments: tidyCall,
    // Pi calls this as each server's tools arrive, and again as it fixes a request, after every handler.
    prepareLoadout: () => {
      session.refreshSoon();
      return { descriptions: { [TOOLBOX_TOOL]: tool.description } };
    },
    execute: async (callerId, call, signal, onUpdate, ctx) => {
      const { action } = call;
      const context = { session, ctx, signal, find, prompt: prompt(), callerId, onUpdate, inTurn };
      try {
        if (action === "call") return await callTool(call, context);
        const { lines, details } = await inTurn(async () => ACTIONS[action](call, context));
        return { content: textOf(lines), details: { action, ...details } };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { content: textOf([`Refused: ${error.message}`]), details: { action }, isError: true };
      }
    },
  };

  // Changed in place, so that cost reports count the index. Registering again would wake every tool in --tools.
  let window: number | undefined;
  const describeIn = (live: LiveState): string => describeToolbox(live, window);
  const describe = (): void => {
    const description = describeIn(session.store.getState());
    if (description === tool.description) return;
    tool.description = description;
    session.noticeToolEdit();
  };
  session.store.subscribe(describe);
  const follow = (contextWindow?: number): void => {
    if (window === contextWindow) return;
    window = contextWindow;
    describe();
  };
  return { tool, follow, describeIn };
}
