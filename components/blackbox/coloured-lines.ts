import { highlightCode, type ThemeColor } from "@earendil-works/pi-coding-agent";
import { type Palette, PLAIN_PALETTE } from "../../hooks/palette.ts";
import type { Rendition } from "../../src/features/blackbox/syntax/rendition.ts";
import type { ListingLine } from "../../src/features/blackbox/syntax/search-listing.ts";

type Tones = readonly (readonly [RegExp, ThemeColor])[];

const LOG_TONES: Tones = [
  [/^\s*(\[?(\w*error|err!|fatal|fail(ed|ure)?|panic|not ok)(?![\w./-])|npm (err!|error)|[✗✖✕×❌])/i, "error"],
  [/^\s*(\[?(warn(ing)?|deprecated)(?![\w./-])|npm warn|⚠)/i, "warning"],
  [/^\s*(\[?(ok|pass(ed)?|success(ful(ly)?)?|done)(?![\w./-])|[✓✔✅])/i, "success"],
];
const DIFF_TONES: Tones = [
  [/^(diff |index |--- |\+\+\+ )/, "muted"],
  [/^@@/, "accent"],
  [/^\+/, "toolDiffAdded"],
  [/^-/, "toolDiffRemoved"],
];
const CALL_TONES: Tones = [
  [/^completed/, "success"],
  [/^failed/, "error"],
  [/^(cancelled|unfinished)/, "warning"],
];

/** The text line for line with only colour added. */
export function colouredLines(text: string, rendition: Rendition, palette: Palette): string[] {
  const lines = text.split("\n");
  // Pi's highlighter paints with Pi's theme, whatever palette we have.
  if (palette === PLAIN_PALETTE) return lines;
  switch (rendition.as) {
    case "code":
      return rendition.parts.flatMap((part) => highlighted(part.text, part.language));
    case "listing":
      return listingLines(rendition.lines, palette);
    case "log":
      return lines.map((line) => tinted(line, LOG_TONES, palette));
    case "diff":
      return lines.map((line) => tinted(line, DIFF_TONES, palette));
    case "calls":
      return lines.map((line) => line.replace(/^\w+/, (status) => tinted(status, CALL_TONES, palette)));
    default:
      return lines;
  }
}

function highlighted(code: string, language: string | undefined): string[] {
  return language === undefined ? code.split("\n") : highlightCode(code, language);
}

function tinted(line: string, tones: Tones, palette: Palette): string {
  const tone = tones.find(([pattern]) => pattern.test(line))?.[1];
  return tone ? palette.fg(tone, line) : line;
}

/** Each line by itself: in an excerpt, a comment or a string that opens may never close. */
function listingLines(lines: readonly ListingLine[], palette: Palette): string[] {
  return lines.map(({ prefix, code, language }) =>
    code === undefined
      ? tinted(prefix, LOG_TONES, palette)
      : palette.fg("muted", prefix) + highlighted(code, language).join(""),
  );
}
