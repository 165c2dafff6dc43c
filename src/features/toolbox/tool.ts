import type { ToolDefinition, ToolRenderers } from "@earendil-works/pi-coding-agent";
import type { LiveState } from "../../policy/drift.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import { stringsIn } from "../../util/json.ts";
import { Refusal } from "../../util/refusal.ts";
import type { Needs } from "../feature.ts";
import { textOf } from "./actions/action.ts";
import { activate, deactivate, plan } from "./actions/activate.ts";
import type { CallContext } from "./actions/call.ts";
import { callTool } from "./actions/call.ts";
import { explain } from "./actions/explain.ts";
import { recommend, search } from "./actions/search.ts";
import { doctor, status } from "./actions/status.ts";
import { describeToolbox } from "./description.ts";
import { createFinder } from "./finder.ts";
import { toolsCalled } from "./names.ts";
import { type Call, PARAMETERS } from "./parameters.ts";
import { createSkillFinder, describeSkillNamed } from "./skill-search.ts";
import { tidyCall } from "./tidy-call.ts";

type Toolbox = ToolDefinition<typeof PARAMETERS, object>;

const ACTIONS = { search, recommend, explain, plan, activate, deactivate, status, doctor };

export function toolboxTool(
  session: Needs<"store" | "refresh" | "refreshSoon" | "commit" | "standIn" | "callUndeclared" | "lastRequest">,
  renderers: ToolRenderers,
  prompt: () => string,
): Toolbox {
  const find = createFinder();
  const findSkills = createSkillFinder();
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
    prepareLoadout: (loadout) => {
      session.refreshSoon();
      return { descriptions: { [TOOLBOX_TOOL]: tool.description }, hiddenDeclarations: session.standIn(loadout) };
    },
    execute: async (callerId, call, signal, onUpdate, ctx) => {
      const { action } = call;
      const context = { session, ctx, signal, find, findSkills, prompt: prompt(), callerId, onUpdate, inTurn };
      try {
        if (action === "call") return await callTool(call, context);
        const { lines, details } = await inTurn(async () => ACTIONS[action](call, context));
        return { content: textOf(lines), details: { action, ...details } };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const cause = skillMistakenIn(call, session.store.getState()) ?? error.message;
        return { content: textOf([`Refused: ${cause}`]), details: { action }, isError: true };
      }
    },
  };
  return tool;
}

/** A model that has only a skill's name may well try to call, borrow or explain it. */
function skillMistakenIn({ tool, tools = [] }: Call, live: LiveState): string | undefined {
  const [name, another] = stringsIn([tool, ...tools]);
  const isLoneStranger = name !== undefined && another === undefined && toolsCalled(live.catalog, name).length === 0;
  return isLoneStranger ? describeSkillNamed(live, name) : undefined;
}
