import type { Receipt } from "../pi/commit.ts";
import { toolboxAbsence } from "../policy/catalog.ts";
import type { Move } from "../policy/entries.ts";
import { scriptServerNote } from "../policy/names.ts";
import { describeNarrowing, excludedFrom } from "../policy/narrowing.ts";
import { withRequirements } from "../policy/requires.ts";
import { decisionOf } from "../policy/resolve.ts";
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
  const unmoved = added.length > 0 ? `${already} Missing tools are back.` : already;
  // A bulk command had left on the tools that stand in for a built-in.
  const isCompleted = named.some(({ standIns }) => standIns.some((name) => removed.includes(name)));
  const why = state === "off" ? "they require it" : "required";
  return [
    direct.length > 0 ? describeMoves(direct) : isCompleted ? `Now ${word} whole: ${listed([...ids])}` : unmoved,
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
  const ruledOut = named.flatMap(({ tools }) => tools.filter((name) => snapshot.masked.get(name) === "rule"));
  return [
    labelled("Not connected yet, and covered when it does", late),
    labelled("Still off by a tool rule (see /tbox why)", ruledOut),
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

/** Names what no toolset holds, and the model can therefore still reach. */
export function describeReachable({ catalog, masked, active }: Snapshot): string {
  const servers = [...catalog.scriptServers].flatMap(([server, tools]) =>
    tools.length === 0 || tools.some((name) => !masked.has(name)) ? server : [],
  );

  const others = [...catalog.companionOf].flatMap(([name, [{ id }]]) =>
    masked.has(name) || catalog.known.has(id) ? [] : name,
  );
  const lead = "Still reachable from scripts, until /tbox tool <name> off";
  const lines = [
    servers.length > 0 && scriptServerNote(servers),
    (active.has("codemode") || active.has("tool_search")) && labelled(lead, others),
  ];
  return lines.filter(Boolean).join("\n");
}
