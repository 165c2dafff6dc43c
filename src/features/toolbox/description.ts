import { familyOf } from "../../cost/providers.ts";
import type { LiveState } from "../../policy/drift.ts";
import type { Tool } from "../../policy/tool.ts";
import { bareName } from "../../policy/tool.ts";
import { excerpt, grouped, oneLine } from "../../util/text.ts";
import { lendableResourceTools, onDemandToolsets } from "./on-demand.ts";

const USAGE =
  'Runs tools that are not declared: {action:"call",tool,arguments}. search with a query gives their signatures. ' +
  "Any not read-only need riskAcknowledged and riskJustification. " +
  "activate declares tools instead, which costs more. ttl: idle prompts.";

/** The index takes a hundredth of the context window, within these bounds. */
const INDEX_CHARS = { least: 300, most: 2_400 };
const NAME_CHARS = 200;

interface Shelf {
  readonly name: string;
  readonly tools: readonly string[];
}

/** The tool's description. It depends on nothing that a call or a loan changes, so that neither costs the cache. */
export function describeToolbox(live: LiveState | undefined, contextWindow = 0): string {
  const shelves = live ? shelvesOf(live) : [];
  if (shelves.length === 0) return USAGE;
  const share = contextWindow > 0 ? (contextWindow * familyOf(undefined).headCharsPerToken) / 100 : Infinity;
  return `${USAGE} Toolsets:\n${indexOf(shelves, Math.max(INDEX_CHARS.least, Math.min(INDEX_CHARS.most, share)))}`;
}

/** A tool goes by its server's name for it, unless that would mean another tool too. */
function shelvesOf(live: LiveState): Shelf[] {
  const toolsets = onDemandToolsets(live);
  if (toolsets.length === 0) return [];
  const resources = lendableResourceTools(live);
  const all = [...toolsets, ...(resources.length > 0 ? [{ name: "(any server)", tools: resources }] : [])];
  const bearers = Map.groupBy(
    all.flatMap(({ tools }) => tools),
    bareName,
  );
  const nameOf = (tool: Tool): string => {
    const bare = bareName(tool);
    return bearers.get(bare)?.length === 1 && !live.catalog.tools.has(bare) ? bare : tool.name;
  };
  return all.map(({ name, tools }) => ({ name: excerpt(name, NAME_CHARS), tools: tools.map(nameOf) }));
}

function indexOf(shelves: readonly Shelf[], room: number): string {
  const within = (share: number): string => shelves.map((shelf) => lineOf(shelf, share)).join("\n");
  if (within(0).length > room) return namesAlone(shelves, room);
  // The largest equal share that fits. What a small toolset leaves of its share goes to the others.
  let [fits, tooMuch] = [0, room + 1];
  while (tooMuch - fits > 1) {
    const share = Math.floor((fits + tooMuch) / 2);
    if (within(share).length <= room) fits = share;
    else tooMuch = share;
  }
  return within(fits);
}

/** Short names go first: more of them fit, and they tend to be the basic tools. */
function lineOf({ name, tools }: Shelf, share: number): string {
  let left = share;
  const shortest = tools.toSorted((a, b) => a.length - b.length);
  const fitting = new Set(
    shortest.filter((tool) => {
      left -= tool.length + 1;
      return left >= 0;
    }),
  );
  const shown = tools.filter((tool) => fitting.has(tool));
  const more = shown.length < tools.length ? [`+${grouped(tools.length - shown.length)} more`] : [];
  return tools.length === 0 ? name : oneLine(`${name}: ${[...shown, ...more].join(" ")}`);
}

function namesAlone(shelves: readonly Shelf[], room: number): string {
  const names: string[] = [];
  let left = room;
  for (const { name } of shelves) {
    left -= name.length + 2;
    if (left < 0) return `${names.join(", ")} and ${grouped(shelves.length - names.length)} more that search finds`;
    names.push(name);
  }
  return names.join(", ");
}
