import { LIMITS } from "../../../policy/limits.ts";
import type { BlackboxRecord, Section } from "../record.ts";
import { type ScriptPart, splitHeredocs } from "./heredocs.ts";
import { languageOfPath, languageOfShebang } from "./hints.ts";
import { type ListingLine, parseListing, searchedPaths } from "./search-listing.ts";

export const MARKDOWN = "markdown";
export const PLAIN_TEXT = "plaintext";

type CodePart = Pick<ScriptPart, "text" | "language">;

/** How a section is to be drawn. `language` is what its panel is labelled with. */
export type Rendition = { readonly language?: string } & (
  | { readonly as: "markdown" | "plain" | "log" | "diff" | "calls" }
  | { readonly as: "code"; readonly parts: readonly CodePart[] }
  | { readonly as: "listing"; readonly lines: readonly ListingLine[] }
);

/**
 * How each range of a section's text is drawn, by the user's choice or else by explicit evidence in the whole text.
 * A language is never guessed from the look of a text.
 */
export function renditionsOf(
  record: BlackboxRecord,
  section: Section,
  chosen?: string,
): (from: number, to: number) => Rendition {
  if (chosen === PLAIN_TEXT) return () => ({ as: "plain" });
  const paths = section.format === "output" ? pathsSearchedBy(record) : undefined;
  const whole = wholeRendition(record, section, chosen);
  return (from, to) => {
    const listing = paths && parseListing(section.text.slice(from, to), paths);
    if (!listing) return whole.as === "code" ? { ...whole, parts: partsWithin(whole.parts, from, to) } : whole;
    const language = chosen === MARKDOWN ? undefined : chosen;
    return { as: "listing", language, lines: language ? listing.map((line) => ({ ...line, language })) : listing };
  };
}

/** The parts follow each other with a newline between them. */
function partsWithin(parts: readonly CodePart[], from: number, to: number): CodePart[] {
  let next = 0;
  return parts.flatMap((part) => {
    const start = next;
    next += part.text.length + 1;
    return start > to || next <= from ? [] : { ...part, text: part.text.slice(Math.max(0, from - start), to - start) };
  });
}

function wholeRendition(record: BlackboxRecord, { format, text }: Section, chosen: string | undefined): Rendition {
  if (chosen) return inLanguage(text, chosen);
  switch (format) {
    case "shell":
      if (record.tool === "powershell") return inLanguage(text, "powershell");
      // Heredocs are found in one pass over the script, which would hold up the first frame of a huge one.
      if (text.length > LIMITS.commandChars) return inLanguage(text, "bash");
      return { as: "code", language: "bash", parts: splitHeredocs(text) };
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

function pathsSearchedBy({ tool, path, sections }: BlackboxRecord): string[] | undefined {
  const command = sections.find(({ format }) => format === "shell")?.text ?? "";
  return tool === "grep" ? [path ?? "."] : searchedPaths(command.slice(0, LIMITS.commandChars));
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
