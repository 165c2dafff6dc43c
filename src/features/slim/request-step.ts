import type { SystemMessage } from "@earendil-works/pi-ai";
import { type Cuts, planCuts, withCuts } from "../../cost/lean-schema.ts";
import type { Hooks } from "../../pi/hooks.ts";
import { systemMessagesIn } from "../../pi/request/system-messages.ts";
import type { SnapshotStore } from "../../store/snapshot.ts";
import { isSlim } from "./saving.ts";

type Declared = NonNullable<SystemMessage["toolsAdded"]>[number];

/** Slims the declarations of each request. The session keeps them whole, and Pi checks calls against the whole. */
export function slimRequests(store: SnapshotStore): Hooks {
  // By the schema's text. Pi copies the messages for every request, and may move a redefined tool to its old place.
  let plans = new Map<string, Cuts>();
  return {
    editRequest(messages) {
      if (!isSlim(store.getState().options)) return undefined;
      const earlier = plans;
      plans = new Map();
      const slimTool = (tool: Declared): Declared => {
        // Whether Pi can make such a schema strict depends on the very keywords that we would remove.
        if (tool.constrainedSampling) return tool;
        const text = JSON.stringify(tool.parameters);
        const cuts = earlier.get(text) ?? planCuts(tool.parameters);
        plans.set(text, cuts);
        return { ...tool, parameters: withCuts(tool.parameters, cuts) as Declared["parameters"] };
      };
      const slimmed = messages.slice();
      for (const [index, message] of systemMessagesIn(messages)) {
        if (message.toolsAdded) slimmed[index] = { ...message, toolsAdded: message.toolsAdded.map(slimTool) };
      }
      return slimmed;
    },
  };
}
