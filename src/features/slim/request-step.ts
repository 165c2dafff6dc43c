import type { SystemMessage } from "@earendil-works/pi-ai";
import { type Cuts, planCuts, withCuts } from "../../cost/lean-schema.ts";
import type { Hooks, RequestStep } from "../../pi/hooks.ts";
import { systemMessagesIn } from "../../pi/request/system-messages.ts";
import type { Catalog } from "../../policy/catalog.ts";
import type { SnapshotStore } from "../../store/snapshot.ts";
import { isSlim } from "./saving.ts";

/** Slims the declarations of each request. The session keeps them whole, and Pi checks calls against the whole. */
export function slimRequests(store: SnapshotStore): Hooks {
  let last: { catalog: Catalog; slimmer: RequestStep } | undefined;
  return {
    onRestore() {
      last = undefined;
    },
    editRequest(messages) {
      const { options, catalog } = store.getState();
      if (!isSlim(options)) return undefined;
      // Another extension can make Pi fold a redefined tool into the first message, whose time stays the same.
      if (last?.catalog !== catalog) last = { catalog, slimmer: createSlimmer() };
      return last.slimmer(messages);
    },
  };
}

type Declared = NonNullable<SystemMessage["toolsAdded"]>[number];

interface Plan {
  readonly name: string;
  readonly cuts: Cuts;
}

/** Pi copies the messages for every request, so a schema is known again by its place, its time and its tool's name. */
function createSlimmer(): RequestStep {
  const plansByMessage = new Map<string, Plan[]>();
  return (messages) => {
    const slimmed = messages.slice();
    for (const [index, message] of systemMessagesIn(messages)) {
      if (!message.toolsAdded) continue;
      const key = `${index} ${message.timestamp}`;
      const plans = plansByMessage.get(key) ?? [];
      plansByMessage.set(key, plans);
      slimmed[index] = { ...message, toolsAdded: message.toolsAdded.map((tool, at) => slimTool(tool, plans, at)) };
    }
    return slimmed;
  };
}

function slimTool(tool: Declared, plans: Plan[], at: number): Declared {
  // Whether Pi can make such a schema strict depends on the very keywords that we would remove.
  if (tool.constrainedSampling) return tool;
  let plan = plans[at];
  if (plan?.name !== tool.name) {
    plan = { name: tool.name, cuts: planCuts(tool.parameters) };
    plans[at] = plan;
  }
  if (plan.cuts.size === 0) return tool;
  return { ...tool, parameters: withCuts(tool.parameters, plan.cuts) as Declared["parameters"] };
}
