import { listedInstead } from "../cost/codemode.ts";
import type { CostBasis } from "../cost/pricer.ts";
import { type Drift, findDrift } from "../policy/drift.ts";
import { STATE_WORDS } from "../policy/toolset.ts";
import { Refusal } from "../util/refusal.ts";
import { grouped, keyPath, listed, quoted } from "../util/text.ts";
import { offeredTools } from "./metering.ts";
import type { Snapshot } from "./snapshot.ts";

/** What every report says above its rows: drift, settings that do not apply, and that a subagent masks nothing. */
export function selectWarnings(snapshot: Snapshot, drift: readonly Drift[] = findDrift(snapshot)): string[] {
  if (snapshot.parentPid) return [subagentRefusal(snapshot.parentPid).message, ...selectProblems(snapshot)];
  const mismatch = `Drift (intent mismatch): ${listed(drift.map(describeDrift), 4)}. Run /tbox sync to repair it.`;
  return [...(drift.length > 0 ? [mismatch] : []), describeTooManyTools(snapshot), ...selectProblems(snapshot)].filter(
    Boolean,
  );
}

const MOST_OPENAI_TOOLS = 128;

/** Blank unless the next request declares more tools than OpenAI and many providers of its formats take. */
export function describeTooManyTools(
  snapshot: Snapshot,
  basisOf = (): Pick<CostBasis, "model" | "listsOnly"> => snapshot.pricer().basis,
): string {
  if (snapshot.active.size <= MOST_OPENAI_TOOLS) return "";
  const { model, listsOnly = false } = basisOf();
  if (!model?.api.includes("openai")) return "";
  const isListed = listedInstead(snapshot.catalog, snapshot.active, listsOnly);
  const count = offeredTools(snapshot).filter((name) => !isListed(name)).length;
  if (count <= MOST_OPENAI_TOOLS) return "";
  return `${grouped(count)} tools are declared, and many providers of the OpenAI format refuse more than ${MOST_OPENAI_TOOLS}. /tbox all auto declares fewer.`;
}

/** Every file and setting that we cannot use. */
export function selectProblems({ problems, ignored, pins, catalog }: Snapshot): string[] {
  // A toolset may have any key, so only the catalog tells that a pin bears an id instead.
  const misnamed = Object.values(pins).flatMap(({ path, choices }) =>
    [...choices.keys()].flatMap((key) => {
      const { persistKey = key } = catalog.known.get(key) ?? {};
      if (persistKey === key) return [];
      return `${keyPath(["toolsetDefaults", key])} in ${path} is ignored: its key must be ${quoted(persistKey)}.`;
    }),
  );
  return [...problems, ...ignored, ...misnamed];
}

function describeDrift({ id, intent, missing, leaked }: Drift): string {
  const live = leaked.length > 0 ? `${leaked.length} active` : `${missing.length} inactive`;
  return `${id} (${STATE_WORDS[intent]}, but ${live})`;
}

export function subagentRefusal(parentPid: string): Refusal {
  return new Refusal(
    `This Pi is a subagent of process ${parentPid} (PI_TOOLMASKING_DEFER), so tbox changes nothing here; ` +
      `set piToolMasking.childPolicy to "settings" to govern subagents too.`,
  );
}
