import type { ToolResultMessage } from "@earendil-works/pi-ai";
import type { Messages } from "../../pi/hooks.ts";
import { LIMITS } from "../../policy/limits.ts";
import type { JsonObject } from "../../util/json.ts";

/** Pi's own tools stop at 50 KiB and a line or two, and so are never cut. */
export const WHOLE_BYTES = 64 * 1024;
export const PAGE_BYTES = 50 * 1024;
/** As Pi estimates it. */
const IMAGE_CHARS = 4_800;

/** About what a message adds to a request. It is asked of thousands in each, so nothing is serialised. */
export function charsOf(message: Messages[number]): number {
  if (message.role === "system") return 0;
  if (message.role === "bashExecution")
    return message.excludeFromContext ? 0 : message.command.length + message.output.length;
  if (!("content" in message)) return message.summary.length;
  if (typeof message.content === "string") return message.content.length;
  let chars = 0;
  for (const part of message.content) {
    if (part.type === "text") chars += part.text.length;
    else if (part.type === "thinking") chars += part.thinking.length;
    else chars += part.type === "toolCall" ? valueChars(part.arguments, 0) : IMAGE_CHARS;
  }
  return chars;
}

/** The least that any format puts around a message's content, as characters are those of the request. */
export function frameOf(message: Messages[number]): number {
  if (message.role === "toolResult") return 46 + message.toolCallId.length;
  if (message.role !== "assistant") return message.role === "system" ? 0 : 28;
  let chars = 33;
  for (const part of message.content) if (part.type === "toolCall") chars += 47 + part.id.length + part.name.length;
  return chars;
}

function valueChars(value: unknown, depth: number): number {
  if (typeof value === "string") return value.length + 2;
  if (typeof value !== "object" || value === null || depth > LIMITS.schemaDepth) return 4;
  let chars = 2;
  for (const key in value) chars += key.length + 4 + valueChars((value as JsonObject)[key], depth + 1);
  return chars;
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
