import { shortNames } from "../../policy/names.ts";
import {
  type Actions,
  type CommandTable,
  type Feature,
  freeText,
  JSON_FLAG,
  type Needs,
  type Parameter,
  type Registry,
  type Suggestion,
} from "../feature.ts";
import { suggestFilters } from "./filter-suggestions.ts";
import { SESSION_FLAG } from "./flags.ts";
import { KINDS } from "./record.ts";

const NOTES = [
  "A query is search words and filters, in any order. A record must match them all, in any letter case.",
  "After text, a --word is a flag unless -- stands before it: /blackbox text push -- --force",
  "",
  "kind:<category>  One category; type: is the same",
  "status:failed    Failed or cancelled, in any category",
  "tool:<name>      Calls of a tool; * and ? are wildcards",
  "toolset:<name>   Calls and toggles of a toolset",
  "",
  ...Object.entries(KINDS).map(([kind, holds]) => `kind:${kind.padEnd(12)}${holds}`),
  "",
  "/blackbox kind:test status:failed",
  "/blackbox --session last status:failed",
  "/blackbox toolset:github pull request",
  "/blackbox mark Use SQLite: we only need local storage",
  '/blackbox export "./my session.md"',
];

const prose: typeof freeText = (...args): Parameter => ({ ...freeText(...args), isProse: true });

export function blackbox(
  session: Needs<"store" | "refresh" | "appendEntry" | "books" | "sessionDir">,
  registry: Registry,
): Feature {
  const handlers = (): Promise<typeof import("./handlers.ts")> => import("./handlers.ts");
  const filters = (typed: string): Suggestion[] => {
    const { catalog } = session.store.getState();
    return suggestFilters(typed, { tools: [...catalog.tools.keys()], toolsets: [...shortNames(catalog).values()] });
  };
  const note = prose("<note>");
  const path = freeText("[path]");
  const textQuery = freeText("[query]", filters);
  // Enter accepts a suggestion, so a note or a path must get none from the row that takes any text.
  const query = prose("[query]", (typed) => (/^(mark|export|text)\s/i.test(typed) ? [] : filters(typed)));

  const command: CommandTable = {
    name: "blackbox",
    description: "Browse, search and export what the agent did",
    notes: NOTES,
    commands: [
      {
        syntax: ["text", textQuery],
        flags: [SESSION_FLAG, JSON_FLAG],
        summary: "Print the latest 30 matching records",
        run: async (call) => (await handlers()).printText(session, call, call.arg(textQuery)),
      },
      {
        syntax: ["mark", note],
        summary: "Record a decision, which the model does not see",
        run: async (call) => (await handlers()).mark(session, call, call.arg(note)),
      },
      {
        syntax: ["export", path],
        flags: [SESSION_FLAG],
        summary: "Save every record as Markdown",
        run: async (call) => (await handlers()).exportAll(session, call, call.arg(path)),
      },
      {
        syntax: [query],
        flags: [SESSION_FLAG],
        summary: "Browse the records of this branch, newest first",
        run: async (call) => (await handlers()).browse(session, registry, call, call.arg(query)),
      },
    ],
  };
  const recordsView: Actions["recordsView"] = async (ctx, place) => (await handlers()).recordsView(session, ctx, place);
  return { command, actions: { recordsView } };
}
