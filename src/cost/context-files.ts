// What a context file costs, as a whole and by its headings.
import { textChars } from "./wire.ts";

export interface ContextFile {
  readonly path: string;
  readonly content: string;
}

/** A heading and the text up to the next one, of whatever level. */
export interface Passage {
  /** Null for the text before the first heading. */
  readonly heading: string | null;
  readonly line: number;
  readonly chars: number;
}

const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const HEADING = /^ {0,3}#{1,6}[ \t]+\S/;
const UNDERLINE = /^ {0,3}(={2,}|-{2,})\s*$/;
/** What starts so is no paragraph, and dashes below it are a rule. */
const BLOCK = /^(\s{4}|\s*([-*+>|#]|\d+[.)])(\s|$))/;

/** With the tags that Pi puts around it. */
export function fileChars({ path, content }: ContextFile): number {
  return textChars(`\n\n<project_instructions path="${path}">\n${content}\n</project_instructions>`);
}

/** In the file's order. They add up to its text. */
export function passagesOf(content: string): Passage[] {
  const lines = content.split(/(?<=\n)/);
  const passages: { heading: string | null; line: number; chars: number }[] = [];
  let fence: string | undefined;
  for (const [at, whole] of lines.entries()) {
    const line = whole.replace(/^\uFEFF/, "").trimEnd();
    const marks = FENCE.exec(line)?.[1];
    const isText = fence === undefined && marks === undefined;
    if (fence === undefined) fence = marks;
    else if (marks?.startsWith(fence) && marks === line.trim()) fence = undefined;

    const isHeading = isText && (HEADING.test(line) || isUnderlined(line, lines[at - 1], lines[at + 1]));
    if (isHeading || at === 0) passages.push({ heading: isHeading ? line.trim() : null, line: at + 1, chars: 0 });
    const passage = passages.at(-1);
    if (passage) passage.chars += textChars(whole);
  }
  return passages.filter(({ chars }) => chars > 0);
}

function isUnderlined(line: string, before = "", after = ""): boolean {
  return line !== "" && before.trim() === "" && !BLOCK.test(line) && UNDERLINE.test(after);
}
