import { useMemo } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { type Search, useSearch } from "../../hooks/use-search.ts";
import { type FilterNames, suggestFilters } from "../../src/features/blackbox/filter-suggestions.ts";
import { parseQuery } from "../../src/features/blackbox/query.ts";
import type { BlackboxRecord } from "../../src/features/blackbox/record.ts";
import { createSearcher } from "../../src/features/blackbox/searcher.ts";
import { shortNames } from "../../src/policy/names.ts";
import { type Found, useScan } from "./use-scan.ts";

export interface RecordSearch extends Found {
  readonly search: Search;
  readonly words: readonly string[];
  /** What the query's last word may become, without the filter's name once that is typed. */
  readonly suggestions: readonly string[];
  /** Takes the first suggestion, if there is one. */
  readonly complete: () => void;
}

export function useRecordSearch(records: readonly BlackboxRecord[], initial: string): RecordSearch {
  const { store } = useEnvironment();
  const search = useSearch(initial);
  const { query } = search;
  const find = useMemo(() => createSearcher(records), [records]);
  const { matches, isDone } = useScan(useMemo(() => find(query), [find, query]));
  const names = useMemo(() => namesIn(records, shortNames(store.getState().catalog)), [records, store]);

  const found = useMemo(() => {
    const word = query.slice(query.lastIndexOf(" ") + 1);
    const values = suggestFilters(query, names).map(({ value }) => value);
    const unfinished = values.includes(word) ? [] : values;
    return {
      words: parseQuery(query).words,
      suggestions: unfinished.map((value) => value.slice(word.indexOf(":") + 1)),
      completed: unfinished[0] && query.slice(0, query.length - word.length) + unfinished[0],
    };
  }, [query, names]);

  return { ...found, matches, isDone, search, complete: () => found.completed && search.set(found.completed) };
}

/** Only names that some record has are worth suggesting. */
function namesIn(records: readonly BlackboxRecord[], short: ReadonlyMap<string, string>): FilterNames {
  const [tools, toolsets] = [new Set<string>(), new Set<string>()];
  for (const record of records) {
    for (const tool of record.tools) tools.add(tool);
    for (const { id, label } of record.toolsets) toolsets.add(short.get(id) ?? label);
  }
  return { tools: [...tools].sort(), toolsets: [...toolsets].sort() };
}
