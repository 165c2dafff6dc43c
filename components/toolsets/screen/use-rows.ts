import { useCallback, useMemo, useState } from "react";
import { useFuzzy } from "../../../hooks/use-fuzzy.ts";
import { useSnapshot } from "../../../hooks/use-selector.ts";
import type { Listing } from "../../../src/features/toolsets/listing.ts";
import { selectListing } from "../../../src/features/toolsets/listing.ts";
import type { ScreenProps } from "../../../src/features/toolsets/screen/props.ts";
import { shortNames } from "../../../src/policy/names.ts";
import { totalChars } from "../../../src/store/summaries.ts";
import { by, sum } from "../../../src/util/lists.ts";
import type { Row, Section } from "../list/rows.ts";
import { activeChars, searchableRows, sectionsOf, withOpenSections } from "../list/rows.ts";

export const ORDERS = ["cost", "calls", "name"] as const;
export type Order = (typeof ORDERS)[number];

export interface ScreenRows {
  readonly listing: Listing;
  readonly sections: readonly Section[];
  readonly rows: readonly Row[];
  readonly nameOf: (section: Section) => string;
  readonly setOpen: (section: Section, open: boolean) => void;
}

/** The rows that the filter, the search and the open sections leave. */
export function useRows(
  { filter, flat }: Pick<ScreenProps, "filter" | "flat">,
  query: string,
  order: Order,
): ScreenRows {
  const snapshot = useSnapshot();
  const listing = useMemo(() => selectListing(snapshot, filter), [snapshot, filter]);
  const names = useMemo(() => shortNames(snapshot.catalog), [snapshot.catalog]);
  const nameOf = useCallback(
    ({ name }: Section): string => (names.get(name) ?? name).replace(/^tbox\.\w+@/, ""),
    [names],
  );
  const unsorted = useMemo(() => sectionsOf(listing), [listing]);

  // Ranked again only for another order or more tools, so that no row moves from under the cursor as it is switched.
  const basis = `${order} ${snapshot.catalog.tools.size}`;
  const [ranks, setRanks] = useState(() => ({ basis, of: rank(unsorted, order, snapshot.calls(), nameOf) }));
  if (ranks.basis !== basis) setRanks({ basis, of: rank(unsorted, order, snapshot.calls(), nameOf) });
  const sections = useMemo(() => arranged(unsorted, ranks.of), [unsorted, ranks]);

  const searchable = useMemo(() => {
    const rows = searchableRows(sections, flat);
    return flat ? byRank(rows, (row) => ranks.of.tools().get(row.tool?.name ?? "")) : rows;
  }, [sections, flat, ranks]);
  const texts = useMemo(
    () =>
      searchable.map(
        ({ section, tool }) => tool?.name ?? `${nameOf(section)} ${section.name} ${section.toolset?.label ?? ""}`,
      ),
    [searchable, nameOf],
  );
  const matches = useFuzzy(searchable, texts, query);
  // A section that was open before the search would take its best match from the top.
  const [opened, setOpened] = useState<{ query: string; names: ReadonlySet<string> }>({ query, names: new Set() });
  const rows = useMemo(() => {
    const found = matches ? namesFirst(matches, query, nameOf) : searchable.filter(({ tool }) => flat || !tool);
    return withOpenSections(
      found,
      ({ name }) => opened.query === query && opened.names.has(name),
      ({ tools }) => byRank(tools, ({ name }) => ranks.of.tools().get(name)),
    );
  }, [matches, searchable, flat, opened, query, nameOf, ranks]);

  const setOpen = ({ name }: Section, open: boolean): void => {
    const [earlier, own] = [opened.query === query ? opened.names : new Set<string>(), new Set([name])];
    setOpened({ query, names: open ? earlier.union(own) : earlier.difference(own) });
  };
  return { listing, sections, rows, nameOf, setOpen };
}

interface Ranks {
  readonly sections: ReadonlyMap<string, number>;
  /** Worked out when a tool first shows, from the costs of the moment of ranking. */
  readonly tools: () => ReadonlyMap<string, number>;
}

function rank(
  sections: readonly Section[],
  order: Order,
  calls: ReadonlyMap<string, number>,
  nameOf: ScreenRows["nameOf"],
): Ranks {
  const ranked = (items: { key: string; name: string; tools: Section["tools"] }[]): Map<string, number> => {
    const weighed = items.map(({ key, name, tools }) => {
      const used = order === "calls" ? sum(tools.map((tool) => calls.get(tool.name) ?? 0)) : 0;
      return { key, name: name.toLowerCase(), used, now: activeChars({ tools }), whole: totalChars(tools) };
    });
    const byName = by("name");
    weighed.sort(
      (a, b) => (order === "name" ? 0 : b.used - a.used || b.now - a.now || b.whole - a.whole) || byName(a, b),
    );
    return new Map(weighed.map(({ key }, at) => [key, at]));
  };
  let ofTools: Map<string, number> | undefined;
  return {
    sections: ranked(sections.map((section) => ({ key: section.name, name: nameOf(section), tools: section.tools }))),
    tools: () =>
      (ofTools ??= ranked(
        sections.flatMap(({ tools }) => tools.map((tool) => ({ key: tool.name, name: tool.name, tools: [tool] }))),
      )),
  };
}

/** The adapter's servers stay under its row. */
function arranged(sections: readonly Section[], ranks: Ranks): Section[] {
  const { servers = [], others = [] } = Object.groupBy(sections, ({ server }) => (server ? "servers" : "others"));
  const sorted = (some: readonly Section[]): Section[] => byRank(some, ({ name }) => ranks.sections.get(name));
  return sorted(others).flatMap((section) => (section.toolset?.servers ? [section, ...sorted(servers)] : section));
}

function byRank<Item>(items: readonly Item[], rankOf: (item: Item) => number | undefined): Item[] {
  return items.toSorted((a, b) => (rankOf(a) ?? Number.MAX_SAFE_INTEGER) - (rankOf(b) ?? Number.MAX_SAFE_INTEGER));
}

/** To the fuzzy search, a name that is the query is no better than one that holds it. */
function namesFirst(matches: readonly Row[], query: string, nameOf: ScreenRows["nameOf"]): Row[] {
  const wanted = query.trim().toLowerCase();
  const tiers: Row[][] = [[], [], [], []];
  for (const row of matches) {
    const name = (row.tool?.name ?? nameOf(row.section)).toLowerCase();
    const own = name.slice(name.lastIndexOf("__") + 1).replace(/^_/, "");
    tiers[name === wanted ? 0 : own === wanted ? 1 : name.startsWith(wanted) || own.startsWith(wanted) ? 2 : 3]?.push(
      row,
    );
  }
  return tiers.flat();
}
