import { useCallback, useMemo, useState } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { useFuzzy } from "../../../hooks/use-fuzzy.ts";
import { useSelector } from "../../../hooks/use-selector.ts";
import { type ListFilter, type Listing, selectListing } from "../../../src/features/toolsets/listing.ts";
import type { Snapshot } from "../../../src/store/snapshot.ts";
import { type Row, type Section, searchableRows, searchText, sectionsOf, withOpenSections } from "./rows.ts";

interface ListRows {
  readonly listing: Listing;
  readonly sections: readonly Section[];
  readonly rows: readonly Row[];
  /** The list keeps this height during a search, so that the search field holds still. */
  readonly unsearchedCount: number;
  readonly setOpen: (section: Section, open: boolean) => void;
}

/** The rows that the filter, the search and the open sections leave. One-shot text has every section open. */
export function useListRows(filter: ListFilter, flat: boolean, query: string): ListRows {
  const { live } = useEnvironment();
  const listing = useSelector(useCallback((snapshot: Snapshot) => selectListing(snapshot, filter), [filter]));
  const sections = useMemo(() => sectionsOf(listing), [listing]);
  const searchable = useMemo(() => searchableRows(sections, flat), [sections, flat]);
  const texts = useMemo(() => searchable.map(searchText), [searchable]);
  const matches = useFuzzy(searchable, texts, query);
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());

  const rows = useMemo(() => {
    const found = matches ?? searchable.filter(({ tool }) => flat || !tool);
    return withOpenSections(found, ({ name }) => !live || opened.has(name));
  }, [matches, searchable, flat, live, opened]);

  const setOpen = ({ name }: Section, open: boolean): void =>
    setOpened(open ? opened.union(new Set([name])) : opened.difference(new Set([name])));
  const unsearchedCount = flat
    ? searchable.length
    : sections.reduce((count, { name, tools }) => count + 1 + (opened.has(name) ? tools.length : 0), 0);
  return { listing, sections, rows, unsearchedCount, setOpen };
}
