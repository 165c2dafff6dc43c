import { type Line, strong } from "./line.ts";

/** Blocks of lines with a blank one between them. An empty block takes no room. */
export function spaced(blocks: readonly (readonly Line[])[]): Line[] {
  return blocks.flatMap((block) => (block.length > 0 ? [[], ...block] : [])).slice(1);
}

/** Nothing at all when there is nothing to put under the heading. */
export function section(heading: string, lines: readonly Line[]): Line[] {
  return lines.length > 0 ? [[strong(heading)], ...lines] : [];
}
