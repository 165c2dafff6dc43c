import { HINTED_LANGUAGES } from "./hints.ts";
import { MARKDOWN, PLAIN_TEXT } from "./rendition.ts";

export interface Grammar {
  readonly id: string;
  readonly name: string;
  readonly aliases: readonly string[];
}

export const AUTOMATIC = "automatic";

const FIRST: readonly Grammar[] = [
  { id: AUTOMATIC, name: "Automatic", aliases: ["auto"] },
  { id: PLAIN_TEXT, name: "Plain text", aliases: ["plain", "text", "txt"] },
  { id: MARKDOWN, name: "Markdown", aliases: ["md"] },
];

/** The picker's rows: exact names first, then exact aliases, then beginnings, then any other part of a name. */
export function languageChoices(installed: readonly Grammar[] | undefined, query: string): Grammar[] {
  const grammars = installed ?? HINTED_LANGUAGES.map((id) => ({ id, name: id, aliases: [] }));
  const others = grammars.filter(({ id }) => !FIRST.some((choice) => choice.id === id));
  const wanted = query.trim().toLowerCase();
  const ranked = [...FIRST, ...others.sort((a, b) => (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1))]
    .map((grammar) => ({ grammar, rank: rankOf(grammar, wanted) }))
    .filter(({ rank }) => rank >= 0);
  return ranked.sort((a, b) => a.rank - b.rank).map(({ grammar }) => grammar);
}

function rankOf({ id, name, aliases }: Grammar, wanted: string): number {
  const names = [id, name, ...aliases].map((text) => text.toLowerCase());
  return [
    id === wanted,
    name.toLowerCase() === wanted,
    names.includes(wanted),
    names.some((text) => text.startsWith(wanted)),
    names.some((text) => text.includes(wanted)),
  ].indexOf(true);
}
