import type { Suggestion } from "../feature.ts";
import { KINDS } from "./record.ts";

export interface FilterNames {
  readonly tools: readonly string[];
  readonly toolsets: readonly string[];
}

const FAILED: Suggestion = { value: "status:failed", description: "Failed or cancelled, in any category" };
const FILTERS: readonly Suggestion[] = [
  { value: "kind:", description: "One category of record" },
  FAILED,
  { value: "tool:", description: "Calls of a tool" },
  { value: "toolset:", description: "Calls and toggles of a toolset" },
];

/** The filters that the last word of a query may become. */
export function suggestFilters(query: string, names: FilterNames): Suggestion[] {
  const word = query.slice(query.lastIndexOf(" ") + 1).toLowerCase();
  return candidates(word, names).filter(({ value }) => value.toLowerCase().startsWith(word));
}

function candidates(word: string, { tools, toolsets }: FilterNames): readonly Suggestion[] {
  const key = word.slice(0, word.indexOf(":") + 1);
  const named = (names: readonly string[]): Suggestion[] =>
    names.filter((name) => !/\s/.test(name)).map((name) => ({ value: key + name }));
  switch (key) {
    case "kind:":
    case "type:":
      return Object.entries(KINDS).map(([kind, description]) => ({ value: key + kind, description }));
    case "tool:":
      return named(tools);
    case "toolset:":
      return named(toolsets);
    default:
      return FILTERS;
  }
}
