import { findDrift, toolState } from "../../policy/drift.ts";
import { skillsIn } from "../../policy/skills.ts";
import { isDeclarable } from "../../policy/tool.ts";
import type { ProfileStatus } from "../../store/profile.ts";
import { selectProfile } from "../../store/profile.ts";
import { highShare, type Share } from "../../store/share.ts";
import type { Snapshot } from "../../store/snapshot.ts";

export interface Slot {
  /** What is in focus, and how many of its tools the model has. */
  readonly focus: { readonly unit: string; readonly tools: number } | undefined;
  readonly profile: ProfileStatus | null;
  readonly share: Share | undefined;
  /** An exception lets a tool that may write through a read-only profile. */
  readonly mayWrite: boolean;
  /** The skills that the user has put on demand, and those that are off. */
  readonly skills: { readonly auto: number; readonly off: number };
  readonly masked: number;
  readonly onDemand: number;
  readonly borrowed: number;
  /** What features add, such as how many results are folded. */
  readonly notes: readonly string[];
  readonly drift: boolean;
  readonly isSubagent: boolean;
}

export function selectSlot(snapshot: Snapshot): Slot {
  const { catalog, ledger, expected } = snapshot;
  const counts = { masked: 0, onDemand: 0, borrowed: 0 };
  let usable = 0;
  for (const tool of catalog.tools.values()) {
    const state = toolState(snapshot, tool.name);
    const owner = catalog.ownerOf.get(tool.name);
    // A dormant tool is not off by our doing.
    if (state === "off" && (expected.has(tool.name) || !isDeclarable(tool))) counts.masked++;
    else if (state === "on-demand") counts.onDemand++;
    else if (state === "borrowed") counts.borrowed++;
    else if (owner && (state === "active" || (state === "scripts" && owner.isScripted))) usable++;
  }
  const unit = ledger.focusLabel ?? ledger.focus?.allowlist.join(",") ?? "";
  const switchable = snapshot.skills.filter(({ isManual }) => !isManual);
  const isSubagent = snapshot.parentPid !== undefined;
  const drift = !isSubagent && findDrift(snapshot).length > 0;
  return {
    ...counts,
    profile: selectProfile(snapshot),
    share: highShare(snapshot),
    mayWrite: snapshot.excepted.length > 0,
    skills: { auto: skillsIn(switchable, "auto").length, off: skillsIn(switchable, "off").length },
    focus: ledger.focus && { unit, tools: usable },
    notes: snapshot.effects.flatMap(({ slotNote }) => slotNote?.(snapshot) ?? []),
    drift,
    isSubagent,
  };
}
