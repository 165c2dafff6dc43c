import type { ToolResultMessage } from "@earendil-works/pi-ai";
import { familyOf } from "../../cost/providers.ts";
import type { Model } from "../../cost/wire.ts";

export const PAGE_BYTES = { most: 50 * 1024, least: 4_000, mostOfWindow: 0.25 };
/** Pi's own tools stop at 50 KiB and a line or two, so on a large window they are never cut. */
const WHOLE_PAGES = 1.28;

/** The most that is sent of one result: whole, or as a `page` of a longer one. */
export function sizesFor(model: Model | undefined): { wholeBytes: number; pageBytes: number } {
  // The family's figure, as one that moved with the answers would change results that have been sent.
  const share = (model?.contextWindow || Infinity) * familyOf(model).charsPerToken * PAGE_BYTES.mostOfWindow;
  const pageBytes = Math.floor(Math.max(PAGE_BYTES.least, Math.min(PAGE_BYTES.most, share)));
  return { wholeBytes: Math.round(pageBytes * WHOLE_PAGES), pageBytes };
}

export function textIn(content: ToolResultMessage["content"]): string {
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

/** The longest start, or end, of a text that has at most so many bytes in UTF-8. */
export function withinBytes(text: string, bytes: number, side: "start" | "end" = "start"): string {
  const fitting = (part: string): number => new TextEncoder().encodeInto(part, new Uint8Array(bytes)).read;
  if (side === "start") return text.slice(0, fitting(text));
  const tail = Buffer.from(text.slice(-bytes - 1)).subarray(-bytes);
  // Past the rest of a character whose first byte is cut off.
  return tail.subarray(tail.findIndex((byte) => byte >> 6 !== 0b10)).toString();
}
