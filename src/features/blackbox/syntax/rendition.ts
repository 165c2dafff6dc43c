import type { BlackboxRecord, Section } from "../record.ts";
import { type ScriptPart, splitHeredocs } from "./heredocs.ts";
import { languageOfPath, languageOfShebang } from "./hints.ts";
import { type ListingLine, parseListing, searchedPaths } from "./search-listing.ts";

export const MARKDOWN = "markdown";
export const PLAIN_TEXT = "plaintext";

/** How a section is to be drawn. `language` is what its panel is labelled with. */
export type Rendition = { readonly language?: string } & (
  | { readonly as: "markdown" | "plain" | "log" | "diff" | "calls" }
  | { readonly as: "code"; readonly parts: readonly Pick<ScriptPart, "text" | "language">[] }
  | { readonly as: "listing"; readonly lines: readonly ListingLine[] }
);

/** Goes by the user's choice, else by explicit evidence. A language is never guessed from the look of a text. */
export function renditionOf(record: BlackboxRecord, section: Section, chosen?: string): Rendition {
  const { format, text } = section;
  if (chosen === PLAIN_TEXT) return { as: "plain" };
  const listing = format === "output" ? listingIn(record, text) : undefined;
  if (listing) {
    const language = chosen === MARKDOWN ? undefined : chosen;
    return { as: "listing", language, lines: language ? listing.map((line) => ({ ...line, language })) : listing };
  }
  if (chosen) return inLanguage(text, chosen);
  switch (format) {
    case "shell":
      return record.tool === "powershell"
        ? inLanguage(text, "powershell")
        : { as: "code", language: "bash", parts: splitHeredocs(text) };
    case "file":
      return inLanguage(text, languageOfPath(record.path ?? "") ?? languageOfShebang(text));
    case "output":
      return inLanguage(text, languageOfOutput(text));
    case "text":
      return { as: "plain" };
    case "calls":
      return { as: "calls" };
    default:
      return inLanguage(text, format);
  }
}

function inLanguage(text: string, language: string | undefined): Rendition {
  if (language === undefined) return { as: "log" };
  if (language === MARKDOWN || language === "diff") return { as: language, language };
  return { as: "code", language, parts: [{ text, language }] };
}

function listingIn({ tool, path, sections }: BlackboxRecord, output: string): ListingLine[] | undefined {
  const command = sections.find(({ format }) => format === "shell")?.text ?? "";
  const paths = tool === "grep" ? [path ?? "."] : searchedPaths(command);
  return paths && parseListing(output, paths);
}

function languageOfOutput(text: string): string | undefined {
  if (/^diff --git |^--- .*\n\+\+\+ .*\n@@ |^@@ -\d+(,\d+)? \+\d+(,\d+)? @@/m.test(text)) return "diff";
  try {
    JSON.parse(text);
    return "json";
  } catch {
    return languageOfShebang(text);
  }
}
