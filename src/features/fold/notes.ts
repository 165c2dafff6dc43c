import type { ToolResultMessage } from "@earendil-works/pi-ai";
import { nestedCallsIn } from "../../policy/calls.ts";
import { RECALL_TOOL, TOOLBOX_TOOL } from "../../policy/tool.ts";
import type { JsonObject } from "../../util/json.ts";
import { objectIn } from "../../util/json.ts";
import { excerpt, grouped, oneLine, plural } from "../../util/text.ts";
import type { Stored } from "./journal.ts";
import type { Terms } from "./settings.ts";
import { PAGE_BYTES, textIn, WHOLE_BYTES, withinBytes } from "./sizes.ts";

/** Every request carries every note, and the call just before it has the arguments in full. */
const SUBJECT_CHARS = 40;
const PATH_CHARS = 80;

/** The tool that ran, also through `toolbox`, and its arguments. */
export function callOf({ message, call }: Stored): { tool: string; args: JsonObject } {
  const [nested] = message.toolName === TOOLBOX_TOOL ? nestedCallsIn({ ...message }) : [];
  const args = objectIn(call?.arguments);
  return nested
    ? { tool: String(nested.name), args: objectIn(nested.arguments ?? args.arguments) }
    : { tool: message.toolName, args };
}

export function recallCall(id: string, offset?: number): string {
  return `${RECALL_TOOL} ${JSON.stringify({ id, offset })}`;
}

export function noteFor(stored: Stored, { content }: ToolResultMessage): string {
  return `[Folded ${describe(stored, content)}: ${recallCall(stored.id)}]`;
}

/** What `toolbox` added to a result tells how to call the tool, and stays. */
export function foldedContent(message: ToolResultMessage, note: string): ToolResultMessage["content"] {
  const content: ToolResultMessage["content"] = [{ type: "text", text: note }];
  if (message.toolName === TOOLBOX_TOOL && objectIn(message.details).briefed)
    content.push(...message.content.slice(-1));
  return content;
}

/** The same message, unless its text is too long to send even once. */
export function cut(message: ToolResultMessage, stored: Stored, { isExempt }: Terms): ToolResultMessage {
  if (!stored.isLong) return message;
  const text = textIn(message.content);
  if (Buffer.byteLength(text) <= WHOLE_BYTES || isExempt(callOf(stored).tool)) return message;
  const note = `\n[The middle is cut: ${describe(stored, message.content)}. ${recallCall(stored.id)} pages or searches it.]\n`;
  const half = Math.floor((PAGE_BYTES - Buffer.byteLength(note)) / 2);
  const kept = withinBytes(text, half) + note + withinBytes(text, half, "end");
  return {
    ...message,
    content: [{ type: "text", text: kept }, ...message.content.filter(({ type }) => type !== "text")],
  };
}

function describe(stored: Stored, content: ToolResultMessage["content"]): string {
  const { tool, args } = callOf(stored);
  const values = Object.values(args)
    .flat()
    .filter((value) => typeof value === "string" || typeof value === "number");
  const path = typeof args.path === "string" ? oneLine(args.path.slice(-PATH_CHARS - 1)) : "";
  const subject =
    path.length > PATH_CHARS
      ? `…${path.slice(1)}`.toWellFormed()
      : path || excerpt(values.slice(0, 4).join(" "), SUBJECT_CHARS);
  const [chars, images] = [textIn(content).length, content.filter(({ type }) => type === "image").length];
  const sizes = [chars > 0 && `${grouped(chars)} chars`, images > 0 && plural(images, "image")];
  return [`${excerpt(tool, 100)} ${subject}`.trim(), ...sizes].filter(Boolean).join(", ");
}
