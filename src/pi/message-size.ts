import type { ContextWithSystemEvent } from "@earendil-works/pi-coding-agent";
import { LIMITS } from "../policy/limits.ts";
import type { JsonObject } from "../util/json.ts";

export type Messages = ContextWithSystemEvent["messages"];

/** As Pi estimates it. */
const IMAGE_CHARS = 4_800;

/** About what a message adds to a request. It is asked of thousands in each, so nothing is serialised. */
export function messageChars(message: Messages[number]): number {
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

export function valueChars(value: unknown, depth = 0): number {
  if (typeof value === "string") return value.length + 2;
  if (typeof value !== "object" || value === null || depth > LIMITS.schemaDepth) return 4;
  let chars = 2;
  for (const key in value) chars += key.length + 4 + valueChars((value as JsonObject)[key], depth + 1);
  return chars;
}
