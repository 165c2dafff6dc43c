// Divides a request among what it carries. Tokens come from the account, so every provider's format reads the same.
import type { Line } from "../../cost/conversation.ts";
import type { Pricer } from "../../cost/pricer.ts";
import { addPromptParts } from "../../cost/prompt-parts.ts";
import { charsIn, type Part } from "../../cost/request/layout.ts";
import { textChars } from "../../cost/wire.ts";
import { type Item, valueChars } from "../../history/item.ts";
import { isResult, type Result, subjectOf } from "../../history/results.ts";
import { type Fate, fateOf } from "../../store/results.ts";
import { sum } from "../../util/lists.ts";

interface Size {
  /** About those of the request's JSON. Images and signatures have none. */
  readonly chars: number;
  readonly tokens: number;
}

export interface Division {
  /** Largest first. They add up to the request. */
  readonly parts: readonly ({ readonly id: string } & Size)[];
  readonly results: readonly ({ readonly tool: string; readonly calls: number } & Size)[];
}

/** One result, as the request carries it. */
export interface SentResult {
  /** Its entry's. */
  readonly id: string;
  readonly tool: string;
  /** What the call was about, such as a path or a command. */
  readonly subject: string;
  readonly tokens: number;
  readonly fate: Fate | undefined;
}

export interface SentRequest {
  readonly head: readonly Part[];
  readonly headTokens: number;
  readonly pricer: Pricer;
  readonly lines: readonly Line[];
  readonly isEdited: boolean;
}

/** About what the formats put around a message, a call and a result, and around the whole. */
const FRAME_CHARS = { message: 40, call: 70, result: 70, request: 150 };

export function divide(request: SentRequest): Division {
  const { head, headTokens, pricer, lines, isEdited } = request;
  const parts = new Map<string, Size>();
  const add = (id: string, chars: number, tokens: number): void => {
    const known = parts.get(id) ?? { chars: 0, tokens: 0 };
    if (chars !== 0 || tokens !== 0) parts.set(id, { chars: known.chars + chars, tokens: known.tokens + tokens });
  };

  const tokensPerChar = headTokens / Math.max(1, charsIn(head, pricer));
  for (const part of head) {
    if ("text" in part) addPromptParts(part.text, (id, chars) => add(id, chars, chars * tokensPerChar));
    else add("declarations", charsIn([part], pricer), charsIn([part], pricer) * tokensPerChar);
  }
  add("other", FRAME_CHARS.request, 0);

  const results: ({ tool: string } & Size)[] = [];
  for (const line of lines) {
    const { item } = line;
    const sent = sentTokens(line, isEdited);
    const images = isEdited && line.note !== undefined ? 0 : imageTokensOf(line);
    add("images", 0, images);
    add("thinking", line.thinking > 0 ? item.thinkingChars : 0, line.thinking);
    add("other", 0, line.unexplained);
    if (isResult(item))
      results.push({ tool: item.ran[0].tool, chars: resultChars(item, line, isEdited), tokens: sent - images });
    else if (item.message.role !== "assistant")
      add("messages:user", wireChars(item) + FRAME_CHARS.message, sent - images);
    else {
      const calls = item.message.content.filter((part) => part.type === "toolCall");
      const callChars = sum(calls.map(({ name, arguments: args }) => name.length + valueChars(args)));
      const callTokens = (sent * callChars) / Math.max(1, item.chars);
      add("calls", callChars + calls.length * FRAME_CHARS.call, callTokens);
      add("messages:assistant", wireChars(item) + FRAME_CHARS.message, sent - callTokens);
    }
  }
  for (const { chars, tokens } of results) add("results", chars, tokens);

  const total = headTokens + sum(lines.map((line) => sentTokens(line, isEdited) + line.thinking + line.unexplained));
  const shared = sharedOut(
    [...parts].map(([id, size]) => ({ id, ...size })),
    total,
  );
  const byTool = [...Map.groupBy(results, ({ tool }) => tool)].map(([tool, sizes]) => ({
    tool,
    calls: sizes.length,
    chars: sum(sizes.map(({ chars }) => chars)),
    tokens: sum(sizes.map(({ tokens }) => tokens)),
  }));
  return { parts: shared, results: sharedOut(byTool, shared.find(({ id }) => id === "results")?.tokens ?? 0) };
}

export function resultsIn({ lines, isEdited }: SentRequest): SentResult[] {
  return lines.flatMap((line) => {
    const { item } = line;
    if (!isResult(item)) return [];
    const tokens = Math.round(sentTokens(line, isEdited));
    const fate = fateOf(item, line, isEdited);
    return { id: item.id, tool: item.ran[0].tool, subject: subjectOf(item), fate, tokens };
  });
}

function sentTokens({ note, shown, whole }: Line, isEdited: boolean): number {
  return isEdited ? (note ?? shown) : whole;
}

function resultChars(result: Result, line: Line, isEdited: boolean): number {
  const share = isEdited ? line.shownChars / Math.max(1, result.chars) : 1;
  const chars = isEdited && line.noteChars !== undefined ? line.noteChars : Math.round(wireChars(result) * share);
  return chars + FRAME_CHARS.result;
}

/** Whole numbers that add up to `total`, largest first. What our estimates had too much comes off all alike. */
function sharedOut<Each extends Size>(sizes: readonly Each[], total: number): Each[] {
  let weightLeft = sum(sizes.map(({ tokens }) => Math.max(0, tokens)));
  let left = Math.round(total);
  const shared = sizes.map((size) => {
    const weight = Math.max(0, size.tokens);
    const tokens = weightLeft > 0 ? Math.round((left * weight) / weightLeft) : 0;
    weightLeft -= weight;
    left -= tokens;
    return { ...size, tokens };
  });
  return shared.sort((a, b) => b.tokens - a.tokens || b.chars - a.chars);
}

function imageTokensOf({ item, whole }: Line): number {
  // The provider's count of the line is shared as our estimate of it was, with about four characters a token.
  return item.imageTokens === 0 ? 0 : (whole * item.imageTokens) / (item.imageTokens + item.chars / 4);
}

/** Its text as JSON has it. */
function wireChars({ message, chars }: Item): number {
  if (!("content" in message)) return chars;
  if (typeof message.content === "string") return textChars(message.content);
  return sum(message.content.map((part) => (part.type === "text" ? textChars(part.text) : 0)));
}
