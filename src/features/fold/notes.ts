import type { ToolResultMessage } from "@earendil-works/pi-ai";
import { isBriefed } from "../../policy/calls.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import { excerpt, grouped, oneLine, plural } from "../../util/text.ts";
import type { Journal, Stored } from "./journal.ts";
import type { Terms } from "./settings.ts";
import { PAGE_BYTES, textIn, WHOLE_BYTES, withinBytes } from "./sizes.ts";

/** Every request carries every note, and the call just before it has the arguments in full. */
const SUBJECT_CHARS = 40;
const PATH_CHARS = 80;

/** Instructions do not grow old, nor do the user's words. Of lists of things to do, only the newest counts. */
export function isKept(stored: Stored, { todo }: Journal): boolean {
  return stored.kind === "todo" ? stored === todo : stored.kind !== undefined;
}

export function recallCall(id: string, offset?: number): string {
  return `${RECALL_TOOL} ${JSON.stringify({ id, offset })}`;
}

export function noteFor(stored: Stored, { content }: ToolResultMessage): string {
  return `[Folded ${describe(stored, content)}: ${recallCall(stored.id)}]`;
}

/** The note that was recorded, unless an extension has since begun to change the call that it quotes. */
export function sentNote(stored: Stored, note: string): string {
  return stored.isCallAltered ? noteFor(stored, stored.message) : note;
}

/** What `toolbox` added to a result tells how to call the tool, and stays. */
export function foldedContent(message: ToolResultMessage, note: string): ToolResultMessage["content"] {
  const content: ToolResultMessage["content"] = [{ type: "text", text: note }];
  if (isBriefed({ ...message })) content.push(...message.content.slice(-1));
  return content;
}

/** The same message, unless its text is too long to send even once. */
export function cut(message: ToolResultMessage, stored: Stored, { isExempt }: Terms): ToolResultMessage {
  if (!stored.isLong || stored.kind) return message;
  const text = textIn(message.content);
  if (Buffer.byteLength(text) <= WHOLE_BYTES || stored.ran.some(({ tool }) => isExempt(tool))) return message;
  const note = `\n[The middle is cut: ${describe(stored, message.content)}. ${recallCall(stored.id)} pages or searches it.]\n`;
  const half = Math.floor((PAGE_BYTES - Buffer.byteLength(note)) / 2);
  const kept = withinBytes(text, half) + note + withinBytes(text, half, "end");
  return {
    ...message,
    content: [{ type: "text", text: kept }, ...message.content.filter(({ type }) => type !== "text")],
  };
}

function describe(stored: Stored, content: ToolResultMessage["content"]): string {
  const [{ tool, args: given }] = stored.ran;
  // What another extension has masked in the call must not come back in its note.
  const args = stored.isCallAltered ? {} : given;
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
  return [`${excerpt(tool, 100)} ${subject}`.trim(), stored.message.isError && "failed", ...sizes]
    .filter(Boolean)
    .join(", ");
}
