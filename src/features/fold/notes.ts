// What the model reads in place of a result, or of its middle.
import type { ToolResultMessage } from "@earendil-works/pi-ai";
import { EXIT_CODE, type Result } from "../../history/results.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import { excerpt, grouped, oneLine, plural } from "../../util/text.ts";
import { textIn, withinBytes } from "./sizes.ts";

type Content = ToolResultMessage["content"];

/** Every request carries every note, and the call just before it has the arguments in full. */
const SUBJECT_CHARS = 40;
const PATH_CHARS = 80;
/** An outcome is mostly at the end. */
const OUTCOME_CHARS = { start: 35, end: 55 };
const SECRET_CHARS = { least: 16, most: 300 };
const SHELLS = ["bash", "powershell"];

export const USUAL_NOTE_CHARS = 170;
export const AFTER_COMPACTION = `\n\nThe tool results from before this summary can still be searched: call ${RECALL_TOOL} with a query and no id.`;

export function recallCall(id: string, offset?: number): string {
  return `${RECALL_TOOL} ${JSON.stringify({ id, offset })}`;
}

export function noteFor(result: Result): string {
  const text = textIn(split(result, result.replacement ?? result.message.content).own);
  // What another extension has masked or withheld must not come back in a note, and a picture's text says nothing.
  const words =
    result.alteration || result.imageTokens > 0
      ? ""
      : firstAndLastWords(text.slice(0, text.length - (EXIT_CODE.exec(text.slice(-100))?.[0].length ?? 0)));
  return `[Folded ${describe(result, text)}${words && `, "${words}"`}: ${recallCall(result.id)}]`;
}

export function foldedContent(message: ToolResultMessage, result: Result, note: string): Content {
  const text = { type: "text", text: note } as const;
  return result.isBriefed ? [text, ...split(result, message.content).briefing] : [text];
}

/** The start and the end of a result, in so many bytes. */
export function cutContent(message: ToolResultMessage, result: Result, bytes: number): Content {
  const { own, briefing } = split(result, message.content);
  const text = textIn(own);
  const note = `\n[The middle is cut: ${describe(result, text)}. ${recallCall(result.id)} pages or searches it.]\n`;
  const half = Math.floor((bytes - Buffer.byteLength(note)) / 2);
  const start = withinBytes(text, half).length;
  const end = text.length - withinBytes(text, half, "end").length;
  const kept = text.slice(0, longWordAround(text, start).from) + note + text.slice(longWordAround(text, end).to);
  return [{ type: "text", text: kept }, ...own.filter(({ type }) => type !== "text"), ...briefing];
}

/** Half of a secret would get past an extension that masks it, so a cut takes the whole of such a word or none. */
function longWordAround(text: string, at: number): { from: number; to: number } {
  const before = /[\w+/=.-]*$/.exec(text.slice(Math.max(0, at - SECRET_CHARS.most), at))?.[0].length ?? 0;
  const after = /^[\w+/=.-]*/.exec(text.slice(at, at + SECRET_CHARS.most))?.[0].length ?? 0;
  const mayBeSecret = before + after >= SECRET_CHARS.least && before + after < SECRET_CHARS.most;
  return mayBeSecret ? { from: at - before, to: at + after } : { from: at, to: at };
}

/** What `toolbox` added to a result tells how to call the tool, and stays. */
function split({ isBriefed }: Result, content: Content): { own: Content; briefing: Content } {
  const end = content.length > 1 && isBriefed ? -1 : content.length;
  return { own: content.slice(0, end), briefing: content.slice(end) };
}

/** `bash npm test, failed with exit code 1, 8,214 chars` */
function describe(result: Result, text: string): string {
  const images = result.message.content.filter(({ type }) => type === "image").length;
  const sizes = [text.length > 0 && `${grouped(text.length)} chars`, images > 0 && plural(images, "image")];
  return [titleOf(result), statusOf(result, text), ...sizes].filter(Boolean).join(", ");
}

/** The tool and what it was called on. */
export function titleOf({ ran: [{ tool, args }], isCallAltered }: Result): string {
  const name = excerpt(tool, 100);
  if (isCallAltered) return name;
  const path = typeof args.path === "string" ? oneLine(args.path.slice(-PATH_CHARS - 1)) : "";
  if (path !== "") return `${name} ${path.length > PATH_CHARS ? `…${path.slice(1)}`.toWellFormed() : path}`;
  const values = Object.values(args).flat();
  const words = values.filter((value) => typeof value === "string" || typeof value === "number");
  return `${name} ${firstWords(words.slice(0, 4).join(" "), SUBJECT_CHARS)}`.trim();
}

function statusOf({ message, ran: [{ tool }] }: Result, text: string): string {
  const [, code] = EXIT_CODE.exec(text.slice(-100)) ?? [];
  if (message.isError) return code ? `failed with exit code ${code}` : "failed";
  return SHELLS.includes(tool) ? "exit code 0" : "";
}

/** Whole words only, here and below, for the sake of secrets again. */
function firstWords(text: string, most: number): string {
  const line = oneLine(text.slice(0, most * 8));
  return line.length > most
    ? [
        ...line
          .slice(0, most + 1)
          .split(" ")
          .slice(0, -1),
        "…",
      ]
        .join(" ")
        .toWellFormed()
    : line;
}

function firstAndLastWords(text: string): string {
  const { start, end } = OUTCOME_CHARS;
  const last = oneLine(text.slice(-end * 8))
    .slice(-end - 1)
    .split(" ")
    .slice(1);
  const words = [firstWords(text, start), ...last].join(" ").toWellFormed();
  return words === "…" ? "" : words;
}
