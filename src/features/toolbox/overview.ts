import { isReadOnly, toolboxSettings } from "../../config/toolbox-settings.ts";
import { toolboxAbsence } from "../../policy/catalog.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import { type LoanSummary, selectConsents, selectLoans } from "../../store/loans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { subagentRefusal } from "../../store/warnings.ts";
import { plural } from "../../util/text.ts";
import { type Diagnosis, diagnose } from "./doctor.ts";
import { onDemandToolsets } from "./on-demand.ts";
import { waitingSkills } from "./skill-search.ts";
import { topicOf } from "./topic.ts";

// `/toolbox --json` prints these, so their fields are a promise.

export interface BorrowableToolset {
  readonly id: string;
  /** What the model calls it. */
  readonly name: string;
  readonly topic: string;
  /** Empty while its server has not connected. */
  readonly tools: readonly {
    readonly name: string;
    readonly readOnly: boolean;
    readonly chars: number;
    readonly calls: number;
  }[];
}

export interface Overview extends Diagnosis {
  /** Why nothing can be borrowed, or null if something can. */
  readonly closed: string | null;
  /** What the `toolbox` tool and its index add to each request. */
  readonly chars: number;
  readonly confirm: boolean;
  readonly toolsets: readonly BorrowableToolset[];
  readonly loans: readonly LoanSummary[];
  readonly consents: readonly LoanSummary[];
}

export function selectOverview(snapshot: Snapshot): Overview {
  const { catalog, active, costOf } = snapshot;
  const [settings, calls] = [toolboxSettings(snapshot), snapshot.calls()];
  const toolsets = onDemandToolsets(snapshot).map((owner) => ({
    id: owner.toolset.id,
    name: owner.name,
    topic: topicOf(owner),
    tools: owner.tools.map((tool) => ({
      name: tool.name,
      readOnly: isReadOnly(settings, tool),
      chars: costOf(tool.name),
      calls: calls.get(tool.name) ?? 0,
    })),
  }));
  return {
    ...diagnose(snapshot),
    closed: toolsets.length > 0 ? null : whyClosed(snapshot),
    chars: catalog.internalTools.has(TOOLBOX_TOOL) && active.has(TOOLBOX_TOOL) ? costOf(TOOLBOX_TOOL) : 0,
    confirm: settings.confirm,
    toolsets,
    loans: selectLoans(snapshot),
    consents: selectConsents(snapshot),
  };
}

function whyClosed(snapshot: Snapshot): string {
  const { catalog, ledger, decisions, parentPid } = snapshot;
  if (parentPid) return subagentRefusal(parentPid).message;
  const absence = toolboxAbsence(catalog);
  if (absence) return absence;
  const skills = waitingSkills(snapshot).length;
  if (skills > 0) return `No tool can be borrowed. Search finds the ${plural(skills, "skill")} on demand.`;
  if (ledger.focus) return "Focus is on, so nothing is lent. /tbox focus off leaves it.";
  return catalog.toolsets.keys().some((id) => decisions.get(id)?.state === "auto")
    ? "Every tool that is on demand is switched off or dormant. /tbox list shows them."
    : "Nothing is on demand. /tbox +<toolset> auto or /tbox all auto lets the model call tools without declaring them.";
}
