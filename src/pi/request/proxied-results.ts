import type { MessageEndEvent, MessageEndEventResult } from "@earendil-works/pi-coding-agent";
import { answersToolbox } from "../../policy/calls.ts";
import type { Policy } from "../../policy/resolve.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import { objectIn } from "../../util/json.ts";
import type { RequestStep } from "../hooks.ts";

/** Extensions rebuild their state from stored results, by name. So what `toolbox` ran is stored as that tool's own. */
export function storeUnderRealName(
  { message }: MessageEndEvent,
  policyOf: () => Policy | undefined,
): MessageEndEventResult | undefined {
  if (message.role !== "toolResult" || message.toolName !== TOOLBOX_TOOL) return undefined;
  const { action, tool, details, briefed } = objectIn(message.details);
  if (action !== "call" || typeof tool !== "string") return undefined;
  // Another extension may have the name.
  if (!policyOf()?.catalog.internalTools.has(TOOLBOX_TOOL)) return undefined;
  const stored = { ...message, toolName: tool, details: details as typeof message.details, via: TOOLBOX_TOOL, briefed };
  return { message: stored };
}

/** Some formats, such as Google's, pair a result with its call by name. */
export const nameTheProxy: RequestStep = (messages, { places }) => {
  let renamed: typeof messages | undefined;
  for (const at of places.proxied) {
    const message = messages[at];
    if (message?.role !== "toolResult" || !answersToolbox(message)) continue;
    renamed ??= messages.slice();
    renamed[at] = { ...message, toolName: TOOLBOX_TOOL };
  }
  return renamed;
};
