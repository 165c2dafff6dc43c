import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { totalUsage } from "../../../history/usage.ts";
import { onlyNotesSince } from "../../../pi/read-history.ts";
import { registeredTool } from "../../../policy/catalog.ts";
import { offeredTools } from "../../../store/metering.ts";
import { withSkillStates } from "../../../store/skills.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { sum } from "../../../util/lists.ts";

/** What the head shows besides the size of the next request. */
export interface HeadFacts {
  readonly promptChars: number;
  readonly cost: number;
}

/** Adding up the cost walks the whole session, so that is done again only once it has grown. */
export function createHeadReader(): (snapshot: Snapshot, ctx: ExtensionContext) => HeadFacts {
  let last: { leaf: string | null; cost: number } | undefined;
  return (snapshot, ctx) => {
    const { sessionManager } = ctx;
    const cost =
      last && onlyNotesSince(sessionManager, last.leaf) ? last.cost : totalUsage(sessionManager.getEntries()).cost;
    last = { leaf: sessionManager.getLeafId(), cost };
    // A tool's lines in the prompt count towards the tools.
    const pricer = snapshot.pricer();
    const lines = new Set(
      offeredTools(snapshot)
        .flatMap((name) => registeredTool(snapshot.catalog, name) ?? [])
        .flatMap((tool) => pricer.promptLines(tool)),
    );
    return {
      cost,
      promptChars: Math.max(
        0,
        withSkillStates(ctx.getSystemPrompt(), snapshot).length - sum([...lines].map((line) => line.length + 3)),
      ),
    };
  };
}
