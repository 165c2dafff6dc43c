import { Value } from "typebox/value";
import { isReadOnly, TTL, TTL_RANGE, toolboxSettings } from "../../config/toolbox-settings.ts";
import { ENTRY, ownEntry } from "../../policy/entries.ts";
import type { Loan } from "../../policy/loans.ts";
import { isLent } from "../../policy/loans.ts";
import type { Plan } from "../../policy/plan.ts";
import { withRequirements } from "../../policy/requires.ts";
import { decisionOf, lenderOf } from "../../policy/resolve.ts";
import type { Tool } from "../../policy/tool.ts";
import type { Toolset } from "../../policy/toolset.ts";
import { isOverdue } from "../../store/loans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { Refusal } from "../../util/refusal.ts";
import { excerpt, listed } from "../../util/text.ts";
import { type Named, refuseFor } from "./names.ts";
import { toolObstacle, toolsetObstacle } from "./obstacles.ts";
import { hasOnDemand, lendableTools } from "./on-demand.ts";
import type { Call } from "./parameters.ts";

type Grant = Omit<Loan, "idle">;

export interface LoanPlan extends Plan {
  readonly grants: readonly Grant[];
  /** Granted tools that are not read-only and that no earlier loan covers on these terms. */
  readonly risky: readonly string[];
  /** Toolsets that come along because a named one requires them. */
  readonly required: readonly string[];
  /** Named tools and toolsets that are on, and so need no loan. */
  readonly alreadyOn: readonly string[];
  /** Members that the read profile leaves out. */
  readonly notReadOnly: readonly string[];
  /** Members that their author declared and Pi lacks. */
  readonly unregistered: readonly string[];
  /** Members that cannot be borrowed at all. */
  readonly unavailable: readonly string[];
}

const REASON_CHARS = 300;

export const HOW_TO_ACKNOWLEDGE = "riskAcknowledged: true and a riskJustification that says why the task needs it";

/** The one policy path of `call`, `plan` and `activate`, up to the risk gate. `prompt` is the reason where none is stated. */
export function planLoan(snapshot: Snapshot, named: Named, call: Call, prompt: string): LoanPlan {
  if (call.ttl !== undefined && !Value.Check(TTL, call.ttl))
    throw new Refusal(`ttl must be ${TTL_RANGE}. To keep a loan, use pin.`);
  const { ledger } = snapshot;
  const settings = toolboxSettings(snapshot);
  const required = requiredBy(snapshot, named);
  refuseObstacles(snapshot, named, required);

  const isOnDemand = (toolset: Toolset): boolean => hasOnDemand(snapshot, toolset);
  const profile = call.profile ?? (call.riskAcknowledged ? "all" : "read");
  const undeclared = call.action === "call";
  const inProfile = (tool: Tool): boolean =>
    profile === "all" || isReadOnly(settings, tool) || (undeclared && ledger.loans.has(tool.name));
  const members = (toolsets: readonly Toolset[]): Tool[] =>
    toolsets
      .filter(isOnDemand)
      .flatMap((toolset) => lendableTools(snapshot, toolset))
      .filter(({ name }) => snapshot.enabled.has(name));
  const [asked, needed] = [members(named.toolsets), members(required)];
  const wanted = new Set([
    ...named.tools.filter(({ name }) => snapshot.onDemand.has(name)),
    ...asked.filter(inProfile),
  ]);
  if (wanted.size === 0 && asked.length > 0) {
    const ids = listed(named.toolsets.filter(isOnDemand).map(({ id }) => id));
    throw new Refusal(`No tool of ${ids} is read-only. Use profile "all", with ${HOW_TO_ACKNOWLEDGE}.`);
  }

  const lent = new Set([...wanted, ...needed.filter(inProfile)]);
  const stated = excerpt(call.riskJustification?.trim() || (call.query ?? ""), REASON_CHARS);
  const grants: Grant[] = [];
  const risky: string[] = [];
  const lenders = new Set<string>();
  for (const tool of lent) {
    const owner = lenderOf(snapshot, tool.name);
    if (!owner) continue;
    const earlier = ledger.loans.get(tool.name);
    const ttl = call.ttl ?? earlier?.ttl ?? settings.ttl;
    // A requirement needs no pin: it is kept for as long as what requires it.
    const pinned = (wanted.has(tool) ? call.pin : undefined) ?? earlier?.pinned ?? false;
    const reason = stated || earlier?.reason || (prompt && `For “${excerpt(prompt, 80)}”`);
    const isConsent = undeclared && !isLent(ledger.loans, tool.name);
    grants.push({ tool: tool.name, key: owner.persistKey, reason, ttl, pinned, ...(isConsent && { undeclared }) });
    lenders.add(owner.id);
    const covered =
      earlier !== undefined && !isOverdue(snapshot, tool.name) && (earlier.pinned || (!pinned && ttl <= earlier.ttl));
    if (!covered && !isReadOnly(settings, tool)) risky.push(tool.name);
  }

  const lendable = new Set(asked.map(({ name }) => name));
  return {
    entries: grants.length > 0 ? [ownEntry(ENTRY.loans, { granted: grants })] : [],
    grants,
    risky,
    required: required.map(({ id }) => id).filter((id) => lenders.has(id)),
    alreadyOn: [
      ...named.tools.filter((tool) => !wanted.has(tool)).map(({ name }) => name),
      ...named.toolsets.flatMap((toolset) =>
        decisionOf(snapshot, toolset).state === "on" && !isOnDemand(toolset) ? toolset.id : [],
      ),
    ],
    notReadOnly: [...asked, ...needed]
      .filter((tool) => !lent.has(tool) && !isLent(ledger.loans, tool.name))
      .map(({ name }) => name),
    unregistered: [...named.toolsets, ...required].filter(isOnDemand).flatMap(({ unregistered }) => unregistered),
    unavailable: named.toolsets
      .filter(isOnDemand)
      .flatMap(({ tools }) => tools.filter((name) => !lendable.has(name) && !snapshot.active.has(name))),
  };
}

function requiredBy({ catalog }: Snapshot, { tools, toolsets }: Named): Toolset[] {
  const dependents = [...toolsets, ...tools.flatMap(({ name }) => catalog.ownerOf.get(name) ?? [])];
  const direct = dependents.flatMap(({ requires }) => requires);
  const own = new Set(toolsets.map(({ id }) => id));
  return [...withRequirements(catalog.known, direct).difference(own)].flatMap((id) => catalog.toolsets.get(id) ?? []);
}

function refuseObstacles(snapshot: Snapshot, { tools, toolsets }: Named, required: readonly Toolset[]): void {
  const cause = (subject: string, obstacle: string | undefined): string[] =>
    obstacle ? [`${subject} ${obstacle}`] : [];
  const causesOf = (toolset: Toolset): string[] => {
    const obstacle = toolsetObstacle(snapshot, toolset);
    if (obstacle) return cause(toolset.id, obstacle);
    const barred = toolset.tools.flatMap((name) => cause(name, toolObstacle(snapshot, name)));
    return barred.length === toolset.tools.length ? [`${toolset.id} has nothing to lend: ${barred[0]}`] : [];
  };
  refuseFor([
    ...tools.flatMap(({ name }) => cause(name, toolObstacle(snapshot, name))),
    ...toolsets.flatMap(causesOf),
    ...required.flatMap((toolset) => cause(`${toolset.id} is required, but`, toolsetObstacle(snapshot, toolset))),
  ]);
}
