import type { ToolResultMessage } from "@earendil-works/pi-ai";
import type { MessageEndEvent, MessageEndEventResult } from "@earendil-works/pi-coding-agent";
import { CODEMODE_TOOL } from "../../cost/codemode.ts";
import { scriptName } from "../../cost/script-listing.ts";
import { errorOf, isNotFound } from "../../policy/calls.ts";
import type { Mask, Policy } from "../../policy/resolve.ts";
import { bareName } from "../../policy/tool.ts";

/** What the model is told when it calls a masked tool. */
export function maskedReason(tool: string, mask: Mask): string {
  if (mask !== "on-demand")
    return `The tool ${tool} is switched off. Only the user can switch it on, with /tbox${mask === "rule" ? " tool" : ""}.`;
  const call = `{"action":"call","tool":${JSON.stringify(tool)},"arguments":{…}}`;
  return `The tool ${tool} is on demand. Run it with the toolbox tool, outside any script: ${call}`;
}

/**
 * Pi answers some calls of a masked tool before any `tool_call` handler can say why it does not run: as if there were
 * no such tool, with advice to use a script, or with what is wrong with the arguments.
 */
export function explainAbsence(
  { message }: MessageEndEvent,
  policyOf: () => Policy | undefined,
): MessageEndEventResult | undefined {
  if (message.role !== "toolResult") return undefined;
  const absent = absentIn(message);
  const policy = absent.size > 0 ? policyOf() : undefined;
  if (!policy) return undefined;
  const reasons = [...policy.catalog.tools.values()].flatMap((tool) => {
    const mask = policy.masked.get(tool.name);
    // The index of `toolbox` names a server's tools as the server does.
    const spellings = mask === "on-demand" ? [tool.name, bareName(tool)] : [tool.name];
    // The model may call such a tool by its name, and then needs to hear what is wrong with its arguments.
    if (mask === "on-demand" && tool.exposure === "model-only" && tool.name === message.toolName) return [];
    return mask && spellings.some((name) => absent.has(scriptName(name))) ? maskedReason(tool.name, mask) : [];
  });
  if (reasons.length === 0) return undefined;
  // A script's own output stays. Pi's advice on how else to call the tool would be wrong.
  const lead: ToolResultMessage["content"] =
    message.toolName === CODEMODE_TOOL
      ? message.content
      : [{ type: "text", text: `Tool ${message.toolName} not found` }];
  return { message: { ...message, content: [...lead, { type: "text", text: reasons.join("\n") }] } };
}

/** The tools that a result says were not run, as scripts spell them. */
function absentIn(message: ToolResultMessage): Set<string> {
  const { toolName, content } = message;
  if (toolName === CODEMODE_TOOL) {
    const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    return new Set(text.match(/(?<=\btools\.)[\w$]+(?= does not exist)/g));
  }
  const error = errorOf({ ...message });
  const isUnrun = isNotFound(toolName, error) || String(error).startsWith(`Validation failed for tool "${toolName}"`);
  return new Set(isUnrun ? [scriptName(toolName)] : []);
}
