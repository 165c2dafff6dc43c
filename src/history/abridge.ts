// A stored message with only what its bill depends on, so that a long session takes little memory.

import { answersToolbox } from "../policy/calls.ts";
import { itemsIn, type JsonObject, objectIn, stringIn } from "../util/json.ts";

/** Enough to tell why a call failed, and whether a file was read again unchanged. */
const KEPT_CHARS = { start: 300, end: 200 };
/** An image's size in pixels stands at its start. */
const IMAGE_START_CHARS = 8_000;

/** Whatever shape it is stored in, it comes out in one that a timeline can read. */
export function abridged(message: JsonObject): JsonObject {
  const { role } = message;
  if (role === "system") return abridgedPatch(message);
  if (role === "bashExecution")
    return { ...message, command: stringIn(message.command), output: stringIn(message.output) };
  const content =
    typeof message.content === "string" ? [{ type: "text", text: message.content }] : partsOf(message.content);
  if (role === "assistant")
    return { ...message, content, provider: stringIn(message.provider), model: stringIn(message.model) };
  if (role !== "toolResult") return { ...message, content, details: undefined };

  let leftOut = 0;
  for (const part of content) {
    const text = stringIn(part.text);
    const excess = text.length - KEPT_CHARS.start - KEPT_CHARS.end;
    if (excess <= 0) continue;
    part.text = copied(text.slice(0, KEPT_CHARS.start), text.slice(-KEPT_CHARS.end));
    leftOut += excess;
  }
  // Only these keep calls or a briefing there.
  const details = message.nestedCalls || answersToolbox(message) ? message.details : undefined;
  return { ...message, toolName: stringIn(message.toolName), content, details, leftOut };
}

function partsOf(content: unknown): JsonObject[] {
  return itemsIn(content).map((stored): JsonObject => {
    const part = objectIn(stored);
    const { type } = part;
    if (type === "thinking") return { type, thinking: stringIn(part.thinking) };
    if (type === "toolCall")
      return { type, id: part.id, name: stringIn(part.name), arguments: objectIn(part.arguments) };
    if (type !== "image") return { type: "text", text: stringIn(part.text) };
    const data = stringIn(part.data);
    return { type, mimeType: part.mimeType, data: copied(data.slice(0, 1), data.slice(1, IMAGE_START_CHARS)) };
  });
}

function abridgedPatch(patch: JsonObject): JsonObject {
  const named = (tools: unknown): JsonObject[] =>
    itemsIn(tools)
      .map(objectIn)
      .filter(({ name }) => typeof name === "string");
  const sections = Object.entries(objectIn(patch.sections)).map(([name, text]) => [
    name,
    text === null ? null : stringIn(text),
  ]);
  return {
    ...patch,
    sections: Object.fromEntries(sections),
    toolsAdded: named(patch.toolsAdded),
    toolsRemoved: named(patch.toolsRemoved),
  };
}

/** A slice, and so also a sum of slices, would keep the whole text in memory. */
function copied(start: string, end: string): string {
  return [start, end].join("");
}
