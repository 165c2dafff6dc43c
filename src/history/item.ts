// A message of the conversation, with its size.
import type { ImageContent } from "@earendil-works/pi-ai";
import type { ContextWithSystemEvent } from "@earendil-works/pi-coding-agent";
import { getImageDimensions } from "@earendil-works/pi-tui";
import { LIMITS } from "../policy/limits.ts";
import type { JsonObject } from "../util/json.ts";

export type Messages = ContextWithSystemEvent["messages"];
export type Message = Messages[number];

export interface Item {
  /** Its entry's, which a fork keeps and Blackbox shows. */
  readonly id: string;
  /** Its place among the branch's items. */
  readonly index: number;
  readonly message: Message;
  /** The message's. Messages come in so many shapes that asking each would slow a pass over thousands. */
  readonly role: Message["role"];
  /** Of its text and its calls. Images, signatures and reasoning are no text. */
  readonly chars: number;
  /** Of its reasoning as it is stored, which is often only a summary. */
  readonly thinkingChars: number;
  readonly imageTokens: number;
  /** Its pieces of text, images, calls and thoughts. A result is one. */
  readonly blocks: number;
}

/** Claude's rule, which stands in for every provider's until an answer gives the true count. */
const IMAGE = { patchPixels: 28, mostTokens: 4_784, usualTokens: 1_200 };

export function itemOf(id: string, index: number, message: Message): Item {
  const parts = "content" in message && Array.isArray(message.content) ? message.content : [];
  let imageTokens = 0;
  let thinkingChars = 0;
  for (const part of parts) {
    if (part.type === "image") imageTokens += tokensOfImage(part);
    else if (part.type === "thinking") thinkingChars += part.thinking.length;
  }
  const { role } = message;
  const blocks = role === "toolResult" ? 1 : Math.max(1, parts.length);
  return { id, index, message, role, chars: messageChars(message), thinkingChars, imageTokens, blocks };
}

/** It is asked of thousands of messages at a time, so nothing is serialised. */
export function messageChars(message: Message): number {
  if (message.role === "system") return 0;
  if (message.role === "bashExecution") return message.command.length + message.output.length;
  if (!("content" in message)) return message.summary?.length ?? 0;
  if (typeof message.content === "string") return message.content.length;
  let chars = charsLeftOut(message);
  for (const part of message.content ?? []) {
    if (part.type === "text") chars += part.text.length;
    else if (part.type === "toolCall") chars += part.name.length + valueChars(part.arguments);
  }
  return chars;
}

/** Of a result that has been abridged. */
export function charsLeftOut(message: Message): number {
  return (message as { leftOut?: number }).leftOut ?? 0;
}

/** About the length of a value as JSON. */
export function valueChars(value: unknown, depth = 0): number {
  if (typeof value === "string") return value.length + 2;
  if (typeof value !== "object" || value === null || depth > LIMITS.schemaDepth) return 4;
  let chars = 2;
  // With `for in`, V8 compiles this function again and again, hundreds of times in one report.
  for (const key of Object.keys(value)) chars += key.length + 4 + valueChars((value as JsonObject)[key], depth + 1);
  return chars;
}

function tokensOfImage({ data, mimeType }: ImageContent): number {
  const size = getImageDimensions(data, mimeType);
  if (!size) return IMAGE.usualTokens;
  const patches = Math.ceil(size.widthPx / IMAGE.patchPixels) * Math.ceil(size.heightPx / IMAGE.patchPixels);
  return Math.min(IMAGE.mostTokens, patches);
}
