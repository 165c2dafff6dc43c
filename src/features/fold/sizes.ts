import type { ToolResultMessage } from "@earendil-works/pi-ai";

/** Pi's own tools stop at 50 KiB and a line or two, and so are never cut. */
export const WHOLE_BYTES = 64 * 1024;
export const PAGE_BYTES = 50 * 1024;
/** Below this, a note would save too little to be worth a recall. */
export const SHORT_CHARS = 250;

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
