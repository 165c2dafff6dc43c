import type { Catalog } from "../policy/catalog.ts";
import type { Tool } from "../policy/tool.ts";
import { textChars } from "./wire.ts";

export const CODEMODE_TOOL = "codemode";

/** What Pi's codemode makes of a request. */
export interface CodemodeEffect {
  /** The descriptions that it replaces, by tool name. */
  readonly descriptions: ReadonlyMap<string, string>;
  /** Active tools that it lists in the prompt in place of their declarations, in its mode `only`. */
  readonly hidden: ReadonlySet<string>;
  /** Its part of the system prompt. */
  readonly section: string;
}

export type CodemodePreview = (registered: readonly Tool[], active: readonly Tool[]) => CodemodeEffect;

export const NO_CODEMODE: CodemodeEffect = { descriptions: new Map(), hidden: new Set(), section: "" };

export function isCodemode({ name, sourceInfo }: Tool): boolean {
  return name === CODEMODE_TOOL && ["builtin", "inline"].includes(sourceInfo.source);
}

/** Whether codemode, in its mode `only`, lists a tool in place of declaring it, or would if the tool were on. */
export function listedInstead(
  { tools }: Catalog,
  active: { readonly has: (name: string) => boolean },
  listsOnly: boolean,
): (name: string) => boolean {
  const isListing = listsOnly && active.has(CODEMODE_TOOL);
  return (name) => isListing && tools.get(name)?.exposure === "direct";
}

/** Before Pi 1.9 the listing is in codemode's own description. */
function listingOf({ section, descriptions }: CodemodeEffect): string {
  return section + (descriptions.get(CODEMODE_TOOL) ?? "");
}

/** The characters that listing the hidden tools takes, for each toolset's tools together. */
export function listingChars(
  catalog: Catalog,
  codemode: Tool,
  hidden: readonly Tool[],
  preview: CodemodePreview,
): [tools: Tool[], chars: number][] {
  if (hidden.length === 0) return [];
  // With one namespace always listed, the headings are in both sides of the difference.
  const filler: Tool = { ...codemode, name: "_", exposure: "deferred", namespace: { name: "_" } };
  const listing = (tools: readonly Tool[]): number =>
    textChars(listingOf(preview([filler, ...tools], [codemode, ...tools])));
  const headings = listing([]);
  const byToolset = Map.groupBy(hidden, ({ name }) => catalog.ownerOf.get(name));
  return [...byToolset.values()].map((tools) => [tools, listing(tools) - headings]);
}
