import type { SystemMessage } from "@earendil-works/pi-ai";
import type { ContextWithSystemEvent, ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type Cuts, isSlim, planCuts, withCuts } from "../core/slim.ts";
import type { SnapshotStore } from "../store/snapshot.ts";
import type { CostMeter } from "./cost-meter.ts";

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

/** Pi copies the messages for every request, so a schema is known again by its message's time and its tool's name. */
export function createSlimmer(): (messages: Messages) => Messages {
  const plans = new Map<string, Map<string, Cuts>>();
  const slimmed = (message: SystemMessage, index: number): SystemMessage => {
    const key = `${index} ${message.timestamp}`;
    const planned = plans.get(key) ?? new Map<string, Cuts>();
    plans.set(key, planned);
    const toolsAdded = message.toolsAdded?.map((tool) => {
      // Whether Pi can make such a schema strict depends on the very keywords that we would remove.
      if (tool.constrainedSampling) return tool;
      let cuts = planned.get(tool.name);
      if (!cuts) {
        cuts = planCuts(tool.parameters);
        planned.set(tool.name, cuts);
      }
      return cuts.size === 0
        ? tool
        : { ...tool, parameters: withCuts(tool.parameters, cuts) as typeof tool.parameters };
    });
    return { ...message, toolsAdded };
  };
  return (messages) =>
    messages.map((message, index) =>
      message.role === "system" && message.toolsAdded ? slimmed(message, index) : message,
    );
}
