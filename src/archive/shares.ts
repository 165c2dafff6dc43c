// Which parts of the bill a message belongs to.
import type { ToolCall } from "@earendil-works/pi-ai";
import type { Line } from "../cost/conversation.ts";
import { type Item, type Message, valueChars } from "../history/item.ts";
import { isResult } from "../history/results.ts";
import { skillInvokedBy } from "../policy/skill-uses.ts";
import { TOOLBOX_TOOL } from "../policy/tool.ts";
import { objectIn } from "../util/json.ts";
import { partKey } from "./statement.ts";

export const THINKING = partKey("thinking");
export const OTHER = partKey("other");
const MODELS_TEXT = partKey("messages", "assistant");

export type Share = readonly [key: string, tokens: number];

/** For one branch. Each message is asked after several times, and each tool's keys are made once. */
export class Shares {
  readonly #keys = { calls: new Map<string, string>(), results: new Map<string, string>() };
  /** By an answer, the fraction of its characters that each of its calls has. */
  readonly #calls = new Map<Item, readonly Share[]>();

  /** Of a line that a request carries. */
  ofLine(line: Line, isEdited: boolean): Share[] {
    const { item, thinking, unexplained } = line;
    // What our estimate had too much comes off the line itself.
    const own = Math.max(0, (isEdited ? (line.note ?? line.shown) : line.whole) + Math.min(0, unexplained));
    const shares: Share[] =
      item.role === "assistant" ? this.ofAnswer(item, own, MODELS_TEXT) : [[this.#keyOf(item), own]];
    if (thinking > 0) shares.push([THINKING, thinking]);
    if (unexplained > 0) shares.push([OTHER, unexplained]);
    return shares;
  }

  /** Divides an answer's tokens among its calls by their characters. Its text is booked under `textKey`. */
  ofAnswer(item: Item, tokens: number, textKey: string): Share[] {
    const shares: Share[] = [];
    let left = tokens;
    for (const [key, fraction] of this.#callsOf(item)) {
      shares.push([key, tokens * fraction]);
      left -= tokens * fraction;
    }
    if (left > 1e-6) shares.push([textKey, left]);
    return shares;
  }

  #callsOf(item: Item): readonly Share[] {
    const known = this.#calls.get(item);
    if (known) return known;
    const calls = callsIn(item.message).map(
      (call): Share => [
        this.#toolKey(toolBehind(call), "calls"),
        (call.name.length + valueChars(call.arguments)) / item.chars,
      ],
    );
    this.#calls.set(item, calls);
    return calls;
  }

  #keyOf(item: Item): string {
    const { message } = item;
    if (isResult(item)) return this.#toolKey(item.ran[0].tool, "results");
    if (message.role === "compactionSummary" || message.role === "branchSummary")
      return partKey("summaries", "carried");
    const skill = skillInvokedBy(objectIn(message));
    if (skill) return partKey(`skill:${skill}`, "invoked");
    return partKey("messages", message.role === "custom" ? "extension" : "user");
  }

  #toolKey(tool: string, detail: "calls" | "results"): string {
    const key = this.#keys[detail].get(tool) ?? partKey(`tool:${tool}`, detail);
    this.#keys[detail].set(tool, key);
    return key;
  }
}

export function callsIn(message: Message): ToolCall[] {
  return message.role === "assistant" ? message.content.filter((part) => part.type === "toolCall") : [];
}

/** The tool that a call is for, also where it goes through `toolbox`. */
export function toolBehind({ name, arguments: args }: ToolCall): string {
  return name === TOOLBOX_TOOL && args.action === "call" && typeof args.tool === "string" ? args.tool : name;
}
