// What the tools add to each request: the data of `chars`, which `status` shows too.
import { isCodemode } from "../../cost/codemode.ts";
import { type Estimate, estimate } from "../../cost/estimate.ts";
import { sectionsAfter } from "../../cost/request/patch.ts";
import { appendsSections, textChars } from "../../cost/wire.ts";
import { isBuiltIn, isMcpResourceTool, TOOLBOX_TOOL } from "../../policy/tool.ts";
import { type StillSent, selectStillSent, stillSentChars } from "../../store/cache.ts";
import { offeredTools } from "../../store/metering.ts";
import type { Saving, Snapshot } from "../../store/snapshot.ts";
import { selectToolsets, type ToolsetSummary, totalChars } from "../../store/summaries.ts";
import { selectWarnings } from "../../store/warnings.ts";
import { sum } from "../../util/lists.ts";

// `chars --json` prints these, so their fields are a promise.

export interface ToolsetCost extends Estimate, Pick<ToolsetSummary, "id" | "label" | "state" | "partial" | "active"> {
  readonly registered: number;
  /** The part of `chars` that is declarations which the model no longer uses. */
  readonly stillSent: number;
}

type CorePart = "built-in" | "codemode" | "pi-managed" | "tbox";

export interface Costs {
  /** Characters that no toolset accounts for, and those that toolsets do. */
  readonly core: number;
  readonly extension: number;
  readonly total: Estimate;
  /** The whole of the next request, of which the tools are a part. `estimated` until the provider has counted one. */
  readonly request: Omit<Estimate, "chars"> & { readonly estimated: boolean };
  readonly model: { readonly id: string; readonly contextWindow: number } | null;
  /** Most expensive first. A toolset that costs nothing is left out. */
  readonly toolsets: readonly ToolsetCost[];
  readonly coreParts: readonly { readonly id: CorePart; readonly chars: number }[];
  /** What requests would carry on top with nothing masked. */
  readonly saved: Estimate & { readonly tools: number };
  readonly savings: readonly Saving[];
  /** What codemode adds in all. Negative where its listing is shorter than the declarations that it replaces. */
  readonly codemode: { readonly chars: number; readonly replacesDeclarations: boolean } | null;
  readonly stillSent: StillSent;
  readonly warnings: readonly string[];
}

export function selectCosts(snapshot: Snapshot): Costs {
  const tariff = snapshot.tariff();
  const { model } = tariff;
  const stale = stillSentChars(snapshot);
  const toolsets = selectToolsets(snapshot)
    .map(({ id, label, state, partial, active, tools }): ToolsetCost => {
      const stillSent = sum(tools.map(({ name }) => stale.get(name) ?? 0));
      const chars = sum(tools.map(({ name }) => snapshot.bill().chars.get(name) ?? 0)) + stillSent;
      return { id, ...estimate(chars, tariff), label, state, partial, active, registered: tools.length, stillSent };
    })
    .filter(({ chars }) => chars > 0)
    .sort((a, b) => b.chars - a.chars);
  const savings = snapshot.effects.flatMap(({ saving }) => saving?.(snapshot) ?? []);
  const { chars: _chars, ...request } = estimate(0, tariff, snapshot.nextRequest().tokens);
  const coreParts = corePartsOf(snapshot, stale);
  const core = totalChars(coreParts);
  const extension = totalChars(toolsets);
  return {
    core,
    extension,
    total: estimate(core + extension, tariff),
    request: { ...request, estimated: !tariff.isCounted },
    model: model && model.contextWindow > 0 ? { id: model.id, contextWindow: model.contextWindow } : null,
    toolsets,
    coreParts,
    saved: savedByMasking(snapshot, stale),
    savings,
    codemode: codemodeOverhead(snapshot),
    stillSent: selectStillSent(snapshot),
    warnings: selectWarnings(snapshot),
  };
}

/** In `--json` each feature's saving is a field of its own. */
export function costsJson({ savings, ...costs }: Pick<Costs, "savings">): object {
  return { ...costs, ...Object.fromEntries(savings.map(({ key, amount }) => [key, amount])) };
}

function corePartsOf({ catalog, bill, history }: Snapshot, stale: ReadonlyMap<string, number>): Costs["coreParts"] {
  const servers = sectionsAfter(history().patches).mcp_servers ?? "";
  const parts = { "built-in": 0, codemode: 0, "pi-managed": textChars(servers), tbox: 0 };
  const partOf = (name: string): CorePart => {
    const tool = catalog.tools.get(name);
    if (catalog.internalTools.has(name)) return "tbox";
    if (tool && isCodemode(tool)) return "codemode";
    return tool && isBuiltIn(tool) && !isMcpResourceTool(tool) ? "built-in" : "pi-managed";
  };
  for (const [name, chars] of [...bill().chars, ...stale]) {
    if (!catalog.ownerOf.has(name)) parts[partOf(name)] += chars;
  }
  return Object.entries(parts).flatMap(([id, chars]) => (chars > 0 ? { id: id as CorePart, chars } : []));
}

/** Net of the `toolbox` tool, which only masking makes necessary, and of what is still sent. */
function savedByMasking(snapshot: Snapshot, stale: ReadonlyMap<string, number>): Costs["saved"] {
  const { catalog, masked, expected } = snapshot;
  const pricer = snapshot.pricer();
  const held = [...masked.keys()].filter((name) => expected.has(name) && catalog.tools.has(name));
  const others = offeredTools(snapshot).filter((name) => name !== TOOLBOX_TOOL || catalog.tools.has(name));
  const unmasked = pricer.bill({ catalog, masked: new Map() }, [...others, ...held]).total;
  const staleText = appendsSections(pricer.basis.model) ? snapshot.forecast().staleTextChars : 0;
  const carried = snapshot.bill().total + staleText + sum(held.map((name) => stale.get(name) ?? 0));
  const unlisted = [...masked.keys()].filter(
    (name) => catalog.tools.get(name)?.exposure === "codemode" || catalog.ownerOf.get(name)?.isScripted,
  );
  return {
    tools: new Set([...held, ...unlisted]).size,
    ...estimate(Math.max(0, unmasked - carried), snapshot.tariff()),
  };
}

function codemodeOverhead(snapshot: Snapshot): Costs["codemode"] {
  const offered = offeredTools(snapshot);
  const others = offered.filter((name) => {
    const tool = snapshot.catalog.tools.get(name);
    return !tool || !isCodemode(tool);
  });
  if (others.length === offered.length) return null;
  const { total, undeclared } = snapshot.bill();
  const without = snapshot.pricer().bill(snapshot, others).total;
  return { chars: total - without, replacesDeclarations: undeclared.size > 0 };
}
