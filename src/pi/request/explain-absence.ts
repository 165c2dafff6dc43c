import type { MessageEndEvent, MessageEndEventResult } from "@earendil-works/pi-coding-agent";
import { CODEMODE_TOOL } from "../../cost/codemode.ts";
import type { Mask, Policy } from "../../policy/resolve.ts";
import { scriptName } from "./scrub-discovery.ts";

const REASONS: Readonly<Record<Mask, string>> = {
  toolset: "is switched off. Only the user can switch it on, with /tbox.",
  rule: "is switched off. Only the user can switch it on, with /tbox tool.",
  "on-demand": "is on demand. Borrow it with the toolbox tool first.",
};

/** What the model is told when it calls a masked tool. */
export function maskedReason(tool: string, mask: Mask): string {
  return `The tool ${tool} ${REASONS[mask]}`;
}

/** Pi answers a call of an inactive tool as if there were none, and before any `tool_call` handler could say why. */
export function explainAbsence(
  { message }: MessageEndEvent,
  policyOf: () => Policy | undefined,
): MessageEndEventResult | undefined {
  if (message.role !== "toolResult" || !(message.isError || message.toolName === CODEMODE_TOOL)) return undefined;
  const text = message.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
  const absent =
    message.toolName === CODEMODE_TOOL
      ? new Set(text.match(/(?<=\btools\.)[\w$]+(?= does not exist)/g))
      : new Set(text === `Tool ${message.toolName} not found` ? [scriptName(message.toolName)] : []);
  const policy = absent.size > 0 ? policyOf() : undefined;
  if (!policy) return undefined;
  const reasons = [...policy.catalog.tools.keys()].flatMap((tool) => {
    if (!absent.has(scriptName(tool))) return [];
    const mask = policy.masked.get(tool);
    if (mask) return maskedReason(tool, mask);
    return policy.ledger.loans.has(tool)
      ? `The tool ${tool} can be called from the turn after its loan. Call it again.`
      : [];
  });
  if (reasons.length === 0) return undefined;
  return { message: { ...message, content: [...message.content, { type: "text", text: reasons.join("\n") }] } };
}
