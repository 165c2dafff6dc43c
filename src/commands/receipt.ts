import type { Receipt } from "../pi/commit.ts";
import { toolboxAbsence } from "../policy/catalog.ts";
import { toolState } from "../policy/drift.ts";
import type { Move } from "../policy/entries.ts";
import { decisionOf } from "../policy/resolve.ts";
import { isDeclarable } from "../policy/tool.ts";
import { isConnecting, STATE_WORDS, type Toolset, type ToolsetState } from "../policy/toolset.ts";
import { identityOf } from "../policy/toolset-ids.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { labelled, listed } from "../util/text.ts";

/** What a toggle moved: what the user named, then what the cascade took along. */
export function describeToggle(receipt: Receipt, named: readonly Toolset[], state: ToolsetState): string[] {
  const { moved, added, after: snapshot } = receipt;
  const ids = new Set(named.map(({ id }) => id));
  const { direct = [], cascaded = [] } = Object.groupBy(moved, ({ id }) => (ids.has(id) ? "direct" : "cascaded"));
  const word = STATE_WORDS[state];
  const already = `${listed([...ids])} ${ids.size === 1 ? "is" : "are"} already ${word}.`;
  const why = state === "off" ? "they require it" : "required";
  return [
    direct.length > 0 ? describeMoves(direct) : added.length > 0 ? `${already} Missing tools are back.` : already,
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
    .flatMap(({ tools, unregistered }) => [
      ...tools.filter((name) => toolState(snapshot, name) === "excluded"),
      ...unregistered.filter(snapshot.isExcluded),
    ]);
}

export function describeRefused(names: readonly string[]): string {
  if (names.length === 0) return "";
  return `Pi refused to activate ${listed(names, 20)}. Check the --tools and --exclude-tools that this Pi started with.`;
}

function caveats(snapshot: Snapshot, named: readonly Toolset[], state: ToolsetState): string[] {
  const late = named.filter(isConnecting).map(({ id }) => id);
  const ruledOut = named.flatMap(({ tools }) => tools.filter((name) => snapshot.masked.get(name) === "rule"));
  return [
    labelled("Not connected yet, and covered when it does", late),
    labelled("Still off by a tool rule (see /tbox why)", ruledOut),
    state === "auto" ? (toolboxAbsence(snapshot.catalog) ?? "") : "",
    describeRefused(excludedTools(snapshot, named)),
    state === "off" ? describeReachable(snapshot, named) : "",
  ];
}

/** A toolset holds only tools that Pi declares. Its source may bring others, which scripts still reach. */
function describeReachable({ catalog, masked, active }: Snapshot, named: readonly Toolset[]): string {
  if (!active.has("codemode") && !active.has("tool_search")) return "";
  const ids = new Set(named.map(({ id }) => id));
  const reachable = [...catalog.tools.values()].filter(
    (tool) => !isDeclarable(tool) && !masked.has(tool.name) && ids.has(identityOf(tool).id),
  );
  if (reachable.length === 0) return "";
  return `Still reachable from scripts, until /tbox tool <name> off: ${listed(reachable.map(({ name }) => name))}`;
}
