import { brokerAbsence } from "../core/broker.ts";
import { BROKER_TOOL } from "../core/tool.ts";
import { subagentRefusal } from "../masking/child-policy.ts";
import { type LoanSummary, selectLoans } from "../store/loans.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { topicOf } from "./description.ts";
import { type Diagnosis, diagnose } from "./doctor.ts";
import { isReadOnly, lendingSettings } from "./settings.ts";
import { shelfOf } from "./shelf.ts";

// `/toolbox --json` prints these, so their fields are a promise.

export interface BorrowableToolset {
  readonly id: string;
  /** What the model calls it. */
  readonly name: string;
  readonly topic: string;
  /** Empty while its server has not connected. */
  readonly tools: readonly { readonly name: string; readonly readOnly: boolean; readonly chars: number }[];
}

export interface Overview extends Diagnosis {
  /** Why nothing can be borrowed, or null if something can. */
  readonly closed: string | null;
  /** What the `toolbox` tool and its index add to each request. */
  readonly chars: number;
  readonly confirm: boolean;
  readonly toolsets: readonly BorrowableToolset[];
  readonly loans: readonly LoanSummary[];
}

export function selectOverview(snapshot: Snapshot): Overview {
  const { catalog, active, costOf } = snapshot;
  const settings = lendingSettings(snapshot);
  const toolsets = shelfOf(snapshot).map((shelved) => ({
    id: shelved.toolset.id,
    name: shelved.name,
    topic: topicOf(shelved, 8),
    tools: shelved.tools.map((tool) => ({
      name: tool.name,
      readOnly: isReadOnly(settings, tool),
      chars: costOf(tool.name),
    })),
  }));
  return {
    ...diagnose(snapshot),
    closed: toolsets.length > 0 ? null : whyClosed(snapshot),
    chars: catalog.internalTools.has(BROKER_TOOL) && active.has(BROKER_TOOL) ? costOf(BROKER_TOOL) : 0,
    confirm: settings.confirm,
    toolsets,
    loans: selectLoans(snapshot),
  };
}

function whyClosed({ catalog, ledger, decisions, parentPid }: Snapshot): string {
  if (parentPid) return subagentRefusal(parentPid).message;
  const absence = brokerAbsence(catalog);
  if (absence) return absence;
  if (ledger.focus) return "Focus is on, so nothing is lent. /tbox focus off leaves it.";
  return catalog.toolsets.keys().some((id) => decisions.get(id)?.state === "auto")
    ? "Every tool that is on demand is switched off or dormant. /tbox list shows them."
    : "Nothing is on demand. /tbox +<toolset> auto or /tbox all auto lets the model borrow tools as it needs them.";
}
