import type { JsonObject } from "../../../util/json.ts";
import { itemsIn, objectIn } from "../../../util/json.ts";
import { addPromptParts } from "./prompt-parts.ts";

export interface Account {
  /** Largest first. No character is in two. */
  readonly parts: readonly { readonly id: string; readonly chars: number }[];
  readonly results: readonly { readonly tool: string; readonly calls: number; readonly chars: number }[];
}

const sizeOf = (value: unknown): number => JSON.stringify(value)?.length ?? 0;

/**
 * Divides a request among what it carries, in the forms of OpenAI's two APIs, Anthropic's, Google's and Bedrock's.
 * `ranThrough` gives the tool that a call of `toolbox` ran, by the call's id.
 */
export function readPayload(payload: unknown, ranThrough: ReadonlyMap<string, string>): Account {
  const body = objectIn(payload);
  const parts = new Map<string, number>();
  const results = new Map<string, { calls: number; chars: number }>();
  const names = new Map<unknown, unknown>();
  let counted = 0;
  const add = (id: string, chars: number): void => {
    if (chars > 0) parts.set(id, (parts.get(id) ?? 0) + chars);
    counted += chars;
  };
  /** Counts whatever `inside` leaves of a value. */
  const addRest = (id: string, value: unknown, inside: () => void = () => {}): number => {
    const before = counted;
    inside();
    const chars = sizeOf(value) + 1 - (counted - before);
    add(id, chars);
    return chars;
  };

  const readPiece = (piece: JsonObject, isPrompt: boolean): boolean => {
    const type = String(piece.type ?? "");
    const call = objectIn(
      piece.function ??
        piece.toolUse ??
        piece.functionCall ??
        (/^(tool_use|(function|custom_tool)_call)$/.test(type) && piece),
    );
    const result = objectIn(
      piece.toolResult ??
        piece.functionResponse ??
        ((piece.role === "tool" || /^tool_result$|_call_output$/.test(type)) && piece),
    );
    if (isPrompt && typeof piece.text === "string") addPromptParts(piece.text, add);
    else if (/^(tool_addition|tool_removal|additional_tools|tool_search_output)$/.test(type))
      addRest("declarations", piece);
    else if (/image/.test(type) || piece.inlineData || piece.image) addRest("images", piece);
    else if (/thinking|reasoning/.test(type) || piece.thought || piece.reasoningContent) addRest("thinking", piece);
    else if (call.name) {
      names.set(piece.call_id ?? piece.id ?? call.toolUseId ?? call.id, call.name);
      addRest("calls", piece);
    } else if (Object.keys(result).length > 0) {
      const id = result.tool_call_id ?? result.tool_use_id ?? result.call_id ?? result.toolUseId ?? result.id;
      const tool = ranThrough.get(String(id)) ?? String(result.name ?? names.get(id) ?? "unknown tool");
      const inner = itemsIn(result.content ?? result.output).map(objectIn);
      const chars = addRest("results", piece, () => inner.map((block) => readPiece(block, false)));
      const { calls = 0, chars: earlier = 0 } = results.get(tool) ?? {};
      results.set(tool, { calls: calls + 1, chars: earlier + chars });
    } else return false;
    return true;
  };

  const readMessage = (message: JsonObject): void => {
    const isPrompt = message.role === "system" || message.role === "developer";
    const content = message.content ?? message.parts;
    const pieces = [
      ...(typeof content === "string" ? [{ text: content }] : itemsIn(content)),
      ...itemsIn(message.tool_calls),
    ];
    const before = counted;
    const areRead = pieces.map((piece) => readPiece(objectIn(piece), isPrompt));
    if (message.tools) addRest("declarations", message.tools);
    for (const key of ["reasoning_content", "reasoning", "reasoning_details"])
      if (message[key]) addRest("thinking", message[key]);
    const speaker = message.role === "user" ? "messages:user" : "messages:assistant";
    add(isPrompt || areRead.every(Boolean) ? "other" : speaker, sizeOf(message) + 1 - (counted - before));
  };

  addRest("other", body, () => {
    const config = objectIn(body.config);
    const system = body.system ?? body.instructions ?? config.systemInstruction;
    for (const piece of typeof system === "string" ? [{ text: system }] : itemsIn(system))
      readPiece(objectIn(piece), true);
    const tools = body.tools ?? config.tools ?? body.toolConfig;
    if (tools) addRest("declarations", tools);
    for (const item of itemsIn(body.messages ?? body.input ?? body.contents).map(objectIn))
      if (!readPiece(item, false)) readMessage(item);
  });
  return {
    parts: largestFirst([...parts].map(([id, chars]) => ({ id, chars }))),
    results: largestFirst([...results].map(([tool, use]) => ({ tool, ...use }))),
  };
}

export function largestFirst<Item extends { readonly chars: number }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => b.chars - a.chars);
}
