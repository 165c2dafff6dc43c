import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { answersToolbox } from "../../policy/calls.ts";
import { signatureOf } from "../../policy/signature.ts";
import type { Tool } from "../../policy/tool.ts";
import { excerpt, oneLine } from "../../util/text.ts";

const DESCRIPTION_CHARS = 120;
const SIGNATURE_CHARS = 4_000;

/** Enough to call a tool with: a line on what it does, then its parameters and guidelines, indented. */
export function briefingOf(tool: Tool, facts: string): string[] {
  const [sentence = ""] = tool.description
    .trimStart()
    .slice(0, DESCRIPTION_CHARS * 8)
    .split(/(?<=\S{2}[.。])\s|\n/);
  const signature = signatureOf(tool.parameters);
  const whole = signature.length <= SIGNATURE_CHARS;
  return [
    `${tool.name} (${facts}): ${excerpt(sentence, DESCRIPTION_CHARS)}`,
    whole ? `  ${signature}` : `  ${excerpt(signature, SIGNATURE_CHARS)} The explain action has the rest.`,
    ...guidelineLines(tool),
  ];
}

/** What the prompt would say of the tool if it were declared. */
export function guidelineLines({ promptGuidelines = [] }: Tool): string[] {
  return [...new Set(promptGuidelines.map(oneLine))].filter(Boolean).map((guideline) => `  - ${guideline}`);
}

/** Those that the conversation does not hold yet, or no longer does after a compaction. */
export function untoldGuidelines(tool: Tool, { sessionManager }: Pick<ExtensionContext, "sessionManager">): string[] {
  const lines = guidelineLines(tool);
  if (lines.length === 0) return [];
  const told = sessionManager
    .buildSessionProjection()
    .messages.flatMap((message) => (message.role === "toolResult" && answersToolbox(message) ? message.content : []));
  return lines.filter((line) => !told.some((part) => part.type === "text" && part.text.includes(line)));
}
