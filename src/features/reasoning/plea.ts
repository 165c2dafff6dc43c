import { itemsIn, type JsonObject, objectIn, stringsIn } from "../../util/json.ts";

const BETA = "thinking-binding-controls-2026-08-01";
const PLEA = { prefix_mismatch_behavior: "drop_block" };

/** A request in Anthropic's format that stale reasoning cannot fail. Undefined if it is one already. */
export function withPlea(payload: JsonObject): JsonObject | undefined {
  const thinking = objectIn(payload.thinking);
  if (thinking.block_binding !== undefined) return undefined;
  const messages = itemsIn(payload.messages).map(objectIn);
  // Anthropic refuses the plea while thinking is off, and the model then has no use for the blocks.
  if (thinking.type === "disabled") return { ...payload, messages: messages.flatMap(withoutThinking) };
  // A model that has thought without being asked to does so by default, which is `adaptive`.
  if (thinking.type === undefined && !messages.some(({ content }) => itemsIn(content).some(isThinking)))
    return undefined;
  return {
    ...payload,
    betas: [...new Set([...stringsIn(payload.betas), BETA])],
    thinking: { type: "adaptive", ...thinking, block_binding: PLEA },
  };
}

function withoutThinking(message: JsonObject): JsonObject[] {
  if (!itemsIn(message.content).some(isThinking)) return [message];
  const content = itemsIn(message.content).filter((block) => !isThinking(block));
  return content.length > 0 ? [{ ...message, content }] : [];
}

function isThinking(block: unknown): boolean {
  const { type } = objectIn(block);
  return type === "thinking" || type === "redacted_thinking";
}
