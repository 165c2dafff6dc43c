import { findDrift } from "../../policy/drift.ts";
import { isLent } from "../../policy/loans.ts";
import { decisionOf } from "../../policy/resolve.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import { isAwaited } from "../../policy/toolset.ts";
import { selectLoans } from "../../store/loans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { selectProblems } from "../../store/warnings.ts";
import { listed } from "../../util/text.ts";

export type Verdict = "pass" | "warn" | "fail";

export const CHECKS = {
  baseline: "Everything that is on is active.",
  registrations: "Every tool that a toolset names is registered.",
  loans: "Every loan is active.",
  settings: "The settings are valid.",
} as const;

interface Finding {
  readonly check: keyof typeof CHECKS;
  readonly verdict: Exclude<Verdict, "pass">;
  readonly names: readonly string[];
  readonly message: string;
}

export interface Diagnosis {
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
}

/** Reports and repairs nothing. */
export function diagnose(snapshot: Snapshot): Diagnosis {
  const { catalog, masked, active, ledger, isExcluded } = snapshot;
  const drift = findDrift(snapshot);
  const missing = drift.flatMap(({ missing }) => missing).filter((name) => !isLent(ledger.loans, name));
  const leaked = drift.flatMap(({ leaked }) => leaked);
  const wanted = [...catalog.toolsets.values()].filter((toolset) => decisionOf(snapshot, toolset).state !== "off");
  const unregistered = wanted.flatMap((toolset) => toolset.unregistered).filter((name) => !isExcluded(name));
  const connecting = wanted.filter(isAwaited).map(({ id }) => id);
  const idle = Object.groupBy(
    selectLoans(snapshot).flatMap((loan) => (loan.active ? [] : loan.tool)),
    (name) => (catalog.tools.has(name) ? "removed" : "absent"),
  );
  const toolboxLost = catalog.internalTools.has(TOOLBOX_TOOL) && !masked.has(TOOLBOX_TOOL) && !active.has(TOOLBOX_TOOL);
  const sync = "/tbox sync repairs it.";

  const checks: [Finding["check"], Finding["verdict"], names: string[] | undefined, trouble: string, remedy: string][] =
    [
      ["baseline", "fail", [...(toolboxLost ? [TOOLBOX_TOOL] : []), ...missing], "On, but not active", sync],
      ["baseline", "fail", leaked, "Off, but active", sync],
      ["registrations", "warn", unregistered, "Not registered", "Enable their extension, then /reload."],
      ["registrations", "warn", connecting, "Not connected", "/mcp shows why."],
      ["loans", "fail", idle.removed, "On loan, but not active", sync],
      ["loans", "warn", idle.absent, "On loan, but not registered", "They return with their server or extension."],
    ];
  const findings = checks.flatMap(([check, verdict, names, trouble, remedy]): Finding[] =>
    names?.length ? [{ check, verdict, names, message: `${trouble}: ${listed(names)}. ${remedy}` }] : [],
  );
  for (const message of selectProblems(snapshot))
    findings.push({ check: "settings", verdict: "warn", names: [], message });
  const failed = findings.some(({ verdict }) => verdict === "fail");
  return { verdict: failed ? "fail" : findings.length > 0 ? "warn" : "pass", findings };
}
