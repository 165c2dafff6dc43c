import type { SystemMessage } from "@earendil-works/pi-ai";
import type { ContextWithSystemEvent, ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type Cuts, isSlim, planCuts, withCuts } from "../../cost/lean-schema.ts";
import type { SnapshotStore } from "../../store/snapshot.ts";
import type { CostMeter } from "../cost-meter.ts";
import { systemMessagesIn } from "./system-messages.ts";

type Messages = ContextWithSystemEvent["messages"];

/** Slims the declarations of each request. The session keeps them whole, and Pi checks calls against the whole. */
export function slimRequests(pi: ExtensionAPI, store: SnapshotStore, meter: CostMeter): void {
  let slimmer = createSlimmer();
  let slimmedCatalog: unknown;
  pi.on("session_start", () => {
    meter.wasSlim = isSlim(store.getState().options);
  });
  pi.on("session_tree", () => {
    slimmer = createSlimmer();
  });
  pi.on("context_with_system", ({ messages }) => {
    const { options, catalog } = store.getState();
    meter.wasSlim = isSlim(options);
    if (!meter.wasSlim) return undefined;
    // Another extension can make Pi fold a redefined tool into the first message, whose time stays the same.
    if (catalog !== slimmedCatalog) slimmer = createSlimmer();
    slimmedCatalog = catalog;
    return { messages: slimmer(messages) };
  });
}

type Declared = NonNullable<SystemMessage["toolsAdded"]>[number];

interface Plan {
  readonly name: string;
  readonly cuts: Cuts;
}

/** Pi copies the messages for every request, so a schema is known again by its place, its time and its tool's name. */
function createSlimmer(): (messages: Messages) => Messages {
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
