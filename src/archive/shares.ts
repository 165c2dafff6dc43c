// Which parts of the bill a message belongs to.
import type { ToolCall } from "@earendil-works/pi-ai";
import type { Line } from "../cost/conversation.ts";
import { type Item, valueChars } from "../history/item.ts";
import { isResult } from "../history/results.ts";
import { skillInvokedBy } from "../policy/skill-uses.ts";
import { TOOLBOX_TOOL } from "../policy/tool.ts";
import { objectIn } from "../util/json.ts";
import { partKey } from "./statement.ts";

export const THINKING = partKey("thinking");
export const OTHER = partKey("other");
const MODELS_TEXT = partKey("messages", "assistant");

export type Share = readonly [key: string, tokens: number];

/** Of a line that a request carries. */
export function sharesOfLine(line: Line, isEdited: boolean): Share[] {
  const { item, thinking, unexplained } = line;
  // What our estimate had too much comes off the line itself.
  const own = Math.max(0, (isEdited ? (line.note ?? line.shown) : line.whole) + Math.min(0, unexplained));
  const shares =
    item.message.role === "assistant" ? sharesOfAnswer(item, own, MODELS_TEXT) : [[keyOf(item), own] as const];
  if (thinking > 0) shares.push([THINKING, thinking]);
  if (unexplained > 0) shares.push([OTHER, unexplained]);
  return shares;
}

/** Divides an answer's tokens among its calls by their characters. Its text is booked under `textKey`. */
export function sharesOfAnswer({ message, chars }: Item, tokens: number, textKey: string): Share[] {
  const shares: Share[] = [];
  let left = tokens;
  for (const part of message.role === "assistant" ? message.content : []) {
    if (part.type !== "toolCall") continue;
    const share = (tokens * (part.name.length + valueChars(part.arguments))) / chars;
    shares.push([partKey(`tool:${toolBehind(part)}`, "calls"), share]);
    left -= share;
  }
  if (left > 1e-6) shares.push([textKey, left]);
  return shares;
}

/** The tool that a call is for, also where it goes through `toolbox`. */
export function toolBehind({ name, arguments: args }: ToolCall): string {
  return name === TOOLBOX_TOOL && args.action === "call" && typeof args.tool === "string" ? args.tool : name;
}

function keyOf(item: Item): string {
  const { message } = item;
  if (isResult(item)) return partKey(`tool:${item.ran[0].tool}`, "results");
  if (message.role === "compactionSummary" || message.role === "branchSummary") return partKey("summaries", "carried");
  const skill = skillInvokedBy(objectIn(message));
  if (skill) return partKey(`skill:${skill}`, "invoked");
  return partKey("messages", message.role === "custom" ? "extension" : "user");
}
