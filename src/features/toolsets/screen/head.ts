import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { frameOf, messageChars } from "../../../pi/message-size.ts";
import { onlyNotesSince } from "../../../pi/read-history.ts";
import type { Needs } from "../../../pi/session.ts";
import { registeredTool } from "../../../policy/catalog.ts";
import { offeredTools } from "../../../store/metering.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { isSwitchedOn } from "../../../store/switches.ts";
import { sum } from "../../../util/lists.ts";
import { totalUsage } from "../context/usage.ts";

/** What the head shows that no toggle moves. */
export interface HeadFacts {
  readonly promptChars: number;
  readonly conversationChars: number;
  readonly cost: number;
}

/** It walks the whole session, so it is done again only once that has grown, or folding was switched. */
export function createHeadReader({
  conversation,
}: Needs<"conversation">): (snapshot: Snapshot, ctx: ExtensionContext) => HeadFacts {
  let last: { leaf: string | null; folds: boolean; facts: Omit<HeadFacts, "promptChars"> } | undefined;
  return (snapshot, ctx) => {
    const folds = isSwitchedOn(snapshot, "fold");
    const facts =
      last?.folds === folds && onlyNotesSince(ctx.sessionManager, last.leaf)
        ? last.facts
        : {
            conversationChars: sum(conversation(ctx).map((message) => messageChars(message) + frameOf(message))),
            cost: totalUsage(ctx.sessionManager.getEntries()).cost,
          };
    last = { leaf: ctx.sessionManager.getLeafId(), folds, facts };
    // A tool's lines in the prompt count towards the tools.
    const pricer = snapshot.pricer();
    const lines = new Set(
      offeredTools(snapshot)
        .flatMap((name) => registeredTool(snapshot.catalog, name) ?? [])
        .flatMap((tool) => pricer.promptLines(tool)),
    );
    return {
      ...facts,
      promptChars: Math.max(0, ctx.getSystemPrompt().length - sum([...lines].map((line) => line.length + 3))),
    };
  };
}
