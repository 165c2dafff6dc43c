import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { convertToLlm } from "@earendil-works/pi-coding-agent";
import { layOut } from "../../../cost/request/layout.ts";
import { withoutTools } from "../../../cost/request/patch.ts";
import type { Messages } from "../../../pi/message-size.ts";
import { registeredTool } from "../../../policy/catalog.ts";
import { offeredTools } from "../../../store/metering.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { sum } from "../../../util/lists.ts";

/**
 * For a request that we did not see, or that is yet to come: its prompt and conversation in about the form of the
 * model's API, and the characters of its declarations.
 */
export function rebuildRequest(
  snapshot: Snapshot,
  ctx: ExtensionContext,
  all: Messages,
): { payload: unknown; declarationChars: number } {
  const [{ patches }, pricer] = [snapshot.history(), snapshot.pricer()];
  const { model } = pricer.basis;
  const { concealed } = snapshot.ledger;
  const parts = layOut(
    patches.map((patch) => withoutTools(patch, (name) => concealed.has(name))),
    model,
  );
  const { undeclared } = snapshot.bill();
  const offered = offeredTools(snapshot).flatMap((name) =>
    undeclared.has(name) ? [] : (registeredTool(snapshot.catalog, name) ?? []),
  );
  const declared = patches.length > 0 ? parts.flatMap((part) => ("tool" in part ? part.tool : [])) : offered;
  const prompts =
    patches.length > 0 ? parts.flatMap((part) => ("text" in part ? part.text : [])) : [ctx.getSystemPrompt()];

  const answer = all.findLastIndex(({ role }) => role === "assistant");
  const hasBlocks = model?.api === "anthropic-messages";
  const talk = convertToLlm(answer < 0 ? all : all.slice(0, answer)).flatMap((message): unknown[] => {
    if (message.role === "system") return [];
    const { role, content } = message;
    if (typeof content === "string") return [{ role, content }];
    const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    const images = content.filter((part) => part.type === "image");
    if (role === "user") return [{ role, content }];
    if (role === "toolResult") {
      const result = hasBlocks
        ? {
            role: "user",
            content: [{ type: "tool_result", tool_use_id: message.toolCallId, content: text, is_error: false }],
          }
        : { role: "tool", content: text, tool_call_id: message.toolCallId };
      return [result, ...images];
    }
    const calls = content.filter((part) => part.type === "toolCall");
    const thinking = content.filter((part) => part.type === "thinking");
    if (hasBlocks) {
      const uses = calls.map(({ id, name, arguments: input }) => ({ type: "tool_use", id, name, input }));
      return [{ role, content: [...thinking, ...(text ? [{ type: "text", text }] : []), ...uses] }];
    }
    const uses = calls.map(({ id, name, arguments: args }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }));
    return [...thinking, { role, content: text || null, tool_calls: uses.length > 0 ? uses : undefined }];
  });
  const messages = [...prompts.map((content) => ({ role: "system", content })), ...talk];
  return {
    payload: { model: model?.id, stream: true, messages },
    declarationChars: sum(declared.map((tool) => pricer.declarationChars(tool) + 1)),
  };
}
