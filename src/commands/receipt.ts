import type { Receipt } from "../pi/commit.ts";
import { toolboxAbsence } from "../policy/catalog.ts";
import { toolState } from "../policy/drift.ts";
import type { Move } from "../policy/entries.ts";
import { describeNarrowing, excludedFrom } from "../policy/narrowing.ts";
import { withRequirements } from "../policy/requires.ts";
import { decisionOf, toolRuleReader } from "../policy/resolve.ts";
import { readsSkills } from "../policy/skills.ts";
import { isDeclarable, SCRIPT_ROUTES } from "../policy/tool.ts";
import { isConnecting, STATE_WORDS, type Toolset, type ToolsetState } from "../policy/toolset.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { labelled, listed } from "../util/text.ts";

/** What a toggle moved: what the user named, then what the cascade took along. */
export function describeToggle(receipt: Receipt, named: readonly Toolset[], state: ToolsetState): string[] {
  const { moved, added, removed, after: snapshot } = receipt;
  const ids = new Set(named.map(({ id }) => id));
  const { direct = [], cascaded = [] } = Object.groupBy(moved, ({ id }) => (ids.has(id) ? "direct" : "cascaded"));
  const word = STATE_WORDS[state];
  const already = `${listed([...ids])} ${ids.size === 1 ? "is" : "are"} already ${word}.`;
  const scriptOnly = state === "auto" ? named.flatMap(({ id, isScriptOnly }) => (isScriptOnly ? id : [])) : [];
  const isOnlyScripts = scriptOnly.length > 0 && scriptOnly.length === named.length && direct.length === 0;
  const unmoved = added.length > 0 ? `${already} Missing tools are back.` : already;
  // A bulk command had left on the tools that stand in for a built-in.
  const isCompleted = named.some(({ standIns }) => standIns.some((name) => removed.includes(name)));
  const why = state === "off" ? "they require it" : "required";
  return [
    direct.length > 0 ? describeMoves(direct) : isCompleted ? `Now ${word} whole: ${listed([...ids])}` : unmoved,
    isOnlyScripts
      ? "Only scripts and tool_search reach its tools."
      : labelled("On is already on demand for those that only scripts and tool_search reach", scriptOnly),
    cascaded.length > 0 ? `Also ${word} (${why}): ${listed(cascaded.map(({ id }) => id))}` : "",
    ...caveats(snapshot, named, state),
  ];
}

export function describeMoves(moved: readonly Move[]): string {
  return [...Map.groupBy(moved, ({ to }) => to)]
    .map(([to, moves]) => `${to === "auto" ? "Now on demand" : `Turned ${to}`}: ${listed(moves.map(({ id }) => id))}`)
    .join("\n");
}

/** Members that Pi's command line keeps out, whatever we ask for. */
export function excludedTools(snapshot: Snapshot, toolsets: Iterable<Toolset>): string[] {
  return [...toolsets]
    .filter((toolset) => decisionOf(snapshot, toolset).state === "on")
    .flatMap((toolset) => excludedFrom(snapshot, toolset));
}

export function describeRefused(names: readonly string[]): string {
  if (names.length === 0) return "";
  return `Pi refused to activate ${listed(names, 20)}. Check the --tools and --exclude-tools that this Pi started with.`;
}

function caveats(snapshot: Snapshot, named: readonly Toolset[], state: ToolsetState): string[] {
  const late = named.filter(isConnecting).map(({ id }) => id);
  const { catalog, decisions } = snapshot;
  const ids = named.map(({ id }) => id);
  const required = [...withRequirements(catalog.known, ids)];
  const companions = [...catalog.companionOf].flatMap(([name, toolsets]) =>
    snapshot.masked.has(name) && toolsets.some(({ id }) => ids.includes(id)) ? name : [],
  );
  const members = named.flatMap(({ tools }) => tools);
  const { barred = [], ruledOut = [] } = Object.groupBy(
    members.filter((name) => snapshot.masked.get(name) === "rule"),
    (name) => (snapshot.barred.has(name) ? "barred" : "ruledOut"),
  );
  const ruleFor = toolRuleReader(catalog, snapshot.rules);
  const modeOf = (name: string): string | undefined => {
    const tool = snapshot.rules.some(({ mode }) => mode) && catalog.tools.get(name);
    return tool && isDeclarable(tool) && !snapshot.barred.has(name) ? ruleFor(tool)?.mode : undefined;
  };
  return [
    labelled("Not connected yet, and covered when it does", late),
    labelled("Still off by a tool rule (see /tbox why)", ruledOut),
    labelled("Still off, as the profile is read-only", barred),
    labelled("Still on demand by a tool rule", state === "on" ? members.filter((name) => modeOf(name) === "auto") : []),
    labelled(
      "Still declared by a tool rule",
      state === "auto" ? members.filter((name) => modeOf(name) === "always") : [],
    ),
    state === "auto" ? (toolboxAbsence(catalog) ?? "") : "",
    describeRefused(excludedTools(snapshot, named)),
    labelled("Also out of reach of scripts", state === "off" ? companions : []),
    state === "on" ? describeNarrowing(snapshot, named) : "",
    labelled(
      "Required, and still on demand",
      state === "on" ? required.filter((id) => decisions.get(id)?.state === "auto") : [],
    ),
  ];
}

/** For a bulk command: the tools that it left on, as they bear a built-in's name. */
export function describeStandIns(snapshot: Snapshot): string {
  const holders = [...snapshot.catalog.toolsets.values()].filter(({ standIns }) =>
    standIns.some((name) => snapshot.active.has(name)),
  );
  const left = holders.filter((toolset) => toolset.onlyStandsIn || decisionOf(snapshot, toolset).keepBuiltIns);
  const names = left.flatMap(({ standIns }) => standIns.filter((name) => snapshot.active.has(name)));
  return left[0] ? `Left on, in the place of Pi's own: ${listed(names)}. /tbox +${left[0].id} off takes them too.` : "";
}

/** For a bulk command without `--scripts`: the toolsets that it would have moved with it. */
export function describeScriptOnly(snapshot: Snapshot, state: ToolsetState, kept: readonly string[] = []): string {
  const left = [...snapshot.catalog.toolsets.values()].filter(
    (toolset) =>
      toolset.isScriptOnly &&
      !kept.includes(toolset.id) &&
      (decisionOf(snapshot, toolset).state === "off") !== (state === "off"),
  );
  const lead = state === "off" ? "Still reachable from scripts" : "Still off, and reached only by scripts";
  return left.length > 0
    ? `${labelled(
        lead,
        left.map(({ id }) => id),
      )}. Add --scripts to cover them too.`
    : "";
}

/** What else goes with the built-ins that a change took. */
export function describeLosses(before: Snapshot, after: Snapshot): string {
  const lost = (name: string): boolean => before.active.has(name) && !after.active.has(name) && after.masked.has(name);
  const isCutOff = SCRIPT_ROUTES.some(lost) && !SCRIPT_ROUTES.some((name) => after.active.has(name));
  const lines = [
    (lost("read") || lost("bash")) &&
      !readsSkills(after.active) &&
      "With neither read nor bash, Pi leaves every skill out of the prompt.",
    lost("bash") && "The model can run no shell command. Your own ! commands still run.",
    (lost("edit") || lost("write")) && after.active.has("bash") && "bash can still change files.",
    lost("read") && after.active.has("bash") && "bash can still read files, so skills stay until it goes too.",
    isCutOff &&
      labelled(
        "Out of reach now, as only scripts and tool_search found them",
        [...after.catalog.tools.keys()].filter((name) => toolState(after, name) === "scripts"),
      ),
  ];
  return lines.filter(Boolean).join("\n");
}
