import type { SystemMessage } from "@earendil-works/pi-ai";
import { type Cuts, planCuts, withCuts } from "../../cost/lean-schema.ts";
import type { Hooks } from "../../pi/hooks.ts";
import { systemMessagesIn } from "../../pi/request/places.ts";
import { ENTRY, ownEntry } from "../../policy/entries.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { isSwitchedOn } from "../../store/switches.ts";
import { onceFor } from "../../util/once-for.ts";
import type { Needs } from "../feature.ts";
import { slimmedChars } from "./saving.ts";

type Declared = NonNullable<SystemMessage["toolsAdded"]>[number];

/** Slims the declarations of each request. The session keeps them whole, and Pi checks calls against the whole. */
export function slimRequests(session: Needs<"store" | "books" | "appendEntry">): Hooks {
  let plans = new Map<string, Cuts>();
  const recordFor = onceFor((snapshot: Snapshot) => ({ chars: slimmedChars(snapshot) }));
  return {
    editRequest(messages, { ctx, places, mayBeMerged }) {
      const snapshot = session.store.getState();
      const isOn = isSwitchedOn(snapshot, "slim");
      // Without this record, the account would take what slim saves off the conversation and not off the tools.
      const chars = isOn ? recordFor(snapshot).chars : 0;
      if (chars !== session.books(ctx).books.timeline.gap.slimmedChars)
        session.appendEntry(ownEntry(ENTRY.slim, { chars }));
      if (!isOn) return undefined;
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
}
