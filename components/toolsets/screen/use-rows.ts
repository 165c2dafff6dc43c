import { useCallback, useMemo, useState } from "react";
import { useFuzzy } from "../../../hooks/use-fuzzy.ts";
import { useSnapshot } from "../../../hooks/use-selector.ts";
import type { Listing } from "../../../src/features/toolsets/listing.ts";
import { selectListing } from "../../../src/features/toolsets/listing.ts";
import type { ScreenProps } from "../../../src/features/toolsets/screen/props.ts";
import type { Spending } from "../../../src/features/toolsets/screen/spending.ts";
import { shortNames } from "../../../src/policy/names.ts";
import { skillNamedBy } from "../../../src/policy/skills.ts";
import { totalChars } from "../../../src/store/summaries.ts";
import { by, sum } from "../../../src/util/lists.ts";
import { shortPath } from "../../../src/util/text.ts";
import { opened, promptSectionsOf, type Row, rowsIn, sectionsOf } from "../list/rows.ts";
import { spentOn } from "./spent.ts";

export const ORDERS = ["cost", "spent", "calls", "name"] as const;
export type Order = (typeof ORDERS)[number];

export interface ScreenRows {
  readonly listing: Listing;
  readonly sections: readonly Row[];
  readonly rows: readonly Row[];
  readonly nameOf: (row: Row) => string;
  readonly setOpen: (section: Row, open: boolean) => void;
}

/** So few rows are all shown from the start, even where they have to scroll. */
const FEW_ROWS = 16;
const NONE: ReadonlySet<string> = new Set();

/** The rows that the filter, the search and the open sections leave. `height` is how many fit. */
export function useRows(
  { filter, flat }: Pick<ScreenProps, "filter" | "flat">,
  query: string,
  order: Order,
  spending: Spending | undefined,
  height: number,
): ScreenRows {
  const snapshot = useSnapshot();
  const listing = useMemo(() => selectListing(snapshot, filter), [snapshot, filter]);
  const names = useMemo(() => shortNames(snapshot.catalog), [snapshot.catalog]);
  const nameOf = useCallback(
    ({ kind, name, section }: Row): string => {
      if (kind === "file") return shortPath(name);
      if (kind === "skill") return skillNamedBy(name) ?? name;
      return section || kind === "skills" ? name : (names.get(name) ?? name).replace(/^tbox\.\w+@/, "");
    },
    [names],
  );
  const unsorted = useMemo(() => [...sectionsOf(listing), ...promptSectionsOf(listing)], [listing]);

  // Ranked again only for another order or more tools, so that no row moves from under the cursor as it is switched.
  const isAwaited = order === "spent" && !spending;
  const basis = `${order} ${isAwaited} ${snapshot.catalog.tools.size} ${snapshot.skills.length}`;
  const ranked = (): Ranks => rank(unsorted, order, measureFor(order, snapshot.calls(), spending), nameOf);
  const [ranks, setRanks] = useState(() => ({ basis, of: ranked() }));
  if (ranks.basis !== basis) setRanks({ basis, of: ranked() });
  const sections = useMemo(() => arranged(unsorted, ranks.of), [unsorted, ranks]);

  // Sections come first, so that they win a tie with their own tools.
  const searchable = useMemo(() => {
    const tools = sections.flatMap(rowsIn);
    return flat ? byRank(tools, ranks.of.tools()) : [...sections, ...tools];
  }, [sections, flat, ranks]);
  const texts = useMemo(
    () =>
      searchable.map((row) =>
        row.section || row.kind === "file" ? nameOf(row) : `${nameOf(row)} ${row.name} ${row.toolset?.label ?? ""}`,
      ),
    [searchable, nameOf],
  );
  const matches = useFuzzy(searchable, texts, query);
  // A section that was open before the search would take its best match from the top.
  const [unsearched, setUnsearched] = useState(() => openAtFirst(unsorted, height));
  const [searched, setSearched] = useState({ query, names: NONE });
  const expanded = query === "" ? unsearched : searched.query === query ? searched.names : NONE;
  const rows = useMemo(() => {
    const found = matches ? namesFirst(matches, query, nameOf) : flat ? searchable : sections;
    const open = new Set(found.filter(({ name, section }) => !section && expanded.has(name)));
    // The tools of an open section stand under it, and not elsewhere among the matches.
    return found.flatMap((row) => {
      if (open.has(row)) return opened(row, byRank(rowsIn(row), ranks.of.tools()));
      return row.section && open.has(row.section) ? [] : row;
    });
  }, [matches, searchable, sections, flat, expanded, query, nameOf, ranks]);

  const setOpen = ({ name }: Row, open: boolean): void => {
    const names = new Set(expanded);
    if (open) names.add(name);
    else names.delete(name);
    if (query === "") setUnsearched(names);
    else setSearched({ query, names });
  };
  return { listing, sections, rows, nameOf, setOpen };
}

function openAtFirst(sections: readonly Row[], height: number): ReadonlySet<string> {
  const parents = sections.filter(({ tools }) => tools.length > 0);
  const rows = sections.length + sum(parents.map(({ tools }) => tools.length));
  return rows <= Math.max(FEW_ROWS, height) ? new Set(parents.map(({ name }) => name)) : NONE;
}

/** What an order puts before a row's cost. */
type Measure = (row: Row) => number;

function measureFor(order: Order, calls: ReadonlyMap<string, number>, spending: Spending | undefined): Measure {
  if (order === "spent") return (row) => spentOn(row, spending);
  return ({ tools }) => (order === "calls" ? sum(tools.map(({ name }) => calls.get(name) ?? 0)) : 0);
}

/** Each row's place, by its name. */
type Places = ReadonlyMap<string, number>;

interface Ranks {
  readonly sections: Places;
  /** Worked out when a tool first shows, from the costs of the moment of ranking. */
  readonly tools: () => Places;
}

function rank(sections: readonly Row[], order: Order, measure: Measure, nameOf: ScreenRows["nameOf"]): Ranks {
  const placesOf = (rows: readonly Row[]): Places => {
    const weighed = rows.map((row) => {
      const used = measure(row);
      return { key: row.name, name: nameOf(row).toLowerCase(), used, now: row.chars, whole: totalChars(row.tools) };
    });
    const byName = by("name");
    weighed.sort(
      (a, b) => (order === "name" ? 0 : b.used - a.used || b.now - a.now || b.whole - a.whole) || byName(a, b),
    );
    return new Map(weighed.map(({ key }, at) => [key, at]));
  };
  let ofTools: Places | undefined;
  return { sections: placesOf(sections), tools: () => (ofTools ??= placesOf(sections.flatMap(rowsIn))) };
}

/** The adapter's servers stay under its row. */
function arranged(sections: readonly Row[], ranks: Ranks): Row[] {
  const sorted = byRank(sections, ranks.sections);
  const { servers = [], others = [] } = Object.groupBy(sorted, ({ kind }) =>
    kind === "server" ? "servers" : "others",
  );
  return others.flatMap((section) => (section.toolset?.servers ? [section, ...servers] : section));
}

function byRank(rows: readonly Row[], places: Places): Row[] {
  const placeOf = ({ name }: Row): number => places.get(name) ?? Number.MAX_SAFE_INTEGER;
  return rows.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** To the fuzzy search, a name that is the query is no better than one that holds it. */
function namesFirst(matches: readonly Row[], query: string, nameOf: ScreenRows["nameOf"]): Row[] {
  const wanted = query.trim().toLowerCase();
  const {
    exact = [],
    short = [],
    begun = [],
    other = [],
  } = Object.groupBy(matches, (row) => {
    const name = nameOf(row).toLowerCase();
    const own = name.slice(name.lastIndexOf("__") + 1).replace(/^_/, "");
    if (name === wanted) return "exact";
    if (own === wanted) return "short";
    return name.startsWith(wanted) || own.startsWith(wanted) ? "begun" : "other";
  });
  return [...exact, ...short, ...begun, ...other];
}
