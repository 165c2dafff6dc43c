import { getMarkdownTheme } from "@earendil-works/pi-coding-agent";
import { Markdown, type MarkdownTheme } from "@earendil-works/pi-tui";
import { type Palette, PLAIN_PALETTE } from "../../hooks/palette.ts";
import { safeText } from "../../src/util/text.ts";

const ESC = "\x1b";
/** Colours, and links to the web. A link's target comes from the text, so no other scheme is let through. */
const KEPT_ESCAPES = new RegExp(String.raw`(${ESC}\[[\d;:]*m|${ESC}\]8;;(?:https?://[!-~]*)?(?:\x07|${ESC}\\))`);

/** A document by Pi's own renderer. Undefined if the renderer gives up, as on quotes nested thousands deep. */
export function markdownLines(text: string, width: number, palette: Palette): string[] | undefined {
  const isPlain = palette === PLAIN_PALETTE;
  try {
    const lines = new Markdown(text, 0, 0, isPlain ? plainTheme() : getMarkdownTheme()).render(Math.max(1, width));
    return lines.map((line) =>
      line
        .split(KEPT_ESCAPES)
        .map((piece, at) => (at % 2 === 1 && !isPlain ? piece : safeText(piece)))
        .join(""),
    );
  } catch {
    return undefined;
  }
}

function plainTheme(): MarkdownTheme {
  const unstyled = Object.keys(getMarkdownTheme()).map((style) => [style, (text: string): string => text]);
  return { ...Object.fromEntries(unstyled), highlightCode: undefined, codeBlockIndent: undefined };
}
