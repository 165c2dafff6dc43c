import type { SystemMessage } from "@earendil-works/pi-ai";
import { type Cuts, planCuts, withCuts } from "../../cost/lean-schema.ts";
import type { Hooks } from "../../pi/hooks.ts";
import { systemMessagesIn } from "../../pi/request/places.ts";
import type { SnapshotStore } from "../../store/snapshot.ts";
import { isSwitchedOn } from "../../store/switches.ts";

type Declared = NonNullable<SystemMessage["toolsAdded"]>[number];

interface SlimRequests {
  readonly hooks: Hooks;
  /** Since Pi opened the session, which does not record what was slimmed. */
  readonly count: () => number;
}

/** Slims the declarations of each request. The session keeps them whole, and Pi checks calls against the whole. */
export function slimRequests(store: SnapshotStore): SlimRequests {
  let plans = new Map<string, Cuts>();
  let count = 0;
  const hooks: Hooks = {
    onStart() {
      count = 0;
    },
    editRequest(messages, { places, mayBeMerged }) {
      if (!isSwitchedOn(store.getState(), "slim")) return undefined;
      count++;
      const earlier = plans;
      plans = new Map();
      const slimTool = (tool: Declared, place: string): Declared => {
        // Whether Pi can make such a schema strict depends on the very keywords that we would remove.
        if (tool.constrainedSampling) return tool;
        // Pi copies the messages for every request, so a schema is known again by its place. Merging moves a
        // redefined tool to its old place, and then only the text tells.
        const key = mayBeMerged ? JSON.stringify(tool.parameters) : `${place} ${tool.name}`;
        const cuts = earlier.get(key) ?? planCuts(tool.parameters);
        plans.set(key, cuts);
        return { ...tool, parameters: withCuts(tool.parameters, cuts) as Declared["parameters"] };
      };
      const slimmed = messages.slice();
      for (const [index, message] of systemMessagesIn(messages, places)) {
        const toolsAdded = message.toolsAdded?.map((tool) => slimTool(tool, `${index} ${message.timestamp}`));
        if (toolsAdded) slimmed[index] = { ...message, toolsAdded };
      }
      return slimmed;
    },
  };
  return { hooks, count: () => count };
}
