import type { MessageEndEvent, MessageEndEventResult } from "@earendil-works/pi-coding-agent";
import { CODEMODE_TOOL } from "../../cost/codemode.ts";
import { scriptName } from "../../cost/script-listing.ts";
import { isNotFound } from "../../policy/calls.ts";
import { isLent } from "../../policy/loans.ts";
import type { Mask, Policy } from "../../policy/resolve.ts";
import { bareName } from "../../policy/tool.ts";

/** What the model is told when it calls a masked tool. */
export function maskedReason(tool: string, mask: Mask): string {
  if (mask !== "on-demand")
    return `The tool ${tool} is switched off. Only the user can switch it on, with /tbox${mask === "rule" ? " tool" : ""}.`;
  const call = `{"action":"call","tool":${JSON.stringify(tool)},"arguments":{…}}`;
  return `The tool ${tool} is on demand. Run it with the toolbox tool, outside any script: ${call}`;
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
      : new Set(isNotFound({ ...message }) ? [scriptName(message.toolName)] : []);
  const policy = absent.size > 0 ? policyOf() : undefined;
  if (!policy) return undefined;
  const reasons = [...policy.catalog.tools.values()].flatMap((found) => {
    const tool = found.name;
    // The index of `toolbox` names a server's tools as the server does.
    const spellings = policy.onDemand.has(tool) ? [tool, bareName(found)] : [tool];
    if (!spellings.some((name) => absent.has(scriptName(name)))) return [];
    const mask = policy.masked.get(tool);
    if (mask) return maskedReason(tool, mask);
    return isLent(policy.ledger.loans, tool)
      ? `The tool ${tool} can be called from the turn after its loan. Call it again.`
      : [];
  });
  if (reasons.length === 0) return undefined;
  return { message: { ...message, content: [...message.content, { type: "text", text: reasons.join("\n") }] } };
}
