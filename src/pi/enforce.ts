import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Policy } from "../policy/resolve.ts";
import type { Reconciler } from "./reconciler.ts";
import { explainAbsence, maskedReason } from "./request/explain-absence.ts";
import { scrubSearchResult } from "./request/scrub-discovery.ts";
import { createRequestScrubber } from "./request/scrub-request.ts";

/** The layers behind the anchor: reconcile before Pi fixes a request's tools, scrub the request, block the call. */
export function enforce(pi: ExtensionAPI, current: () => Reconciler | undefined): void {
  const scrub = createRequestScrubber();
  const reconcile = (afterRequest: boolean): Policy | undefined => {
    current()?.finishStarting();
    const policy = current()?.reconcile();
    if (policy) current()?.recordHolds(policy, afterRequest);
    return policy;
  };

  // The first event after every extension's session_start.
  pi.on("resources_discover", () => current()?.finishStarting());
  pi.on("session_tree", () => {
    current()?.reader.rereadPins();
    current()?.restore();
  });
  pi.on("before_agent_start", ({ systemPromptOptions: options }) => {
    const masked = reconcile(false)?.masked;
    // Pi copied these options before we reconciled, and a later extension may freeze the prompt that they render.
    for (const name of options.selectedTools.filter((name) => masked?.has(name))) options.hiddenTools?.push(name);
  });
  pi.on("turn_end", () => void reconcile(true));
  pi.on("agent_end", () => void current()?.reconcile());

  pi.on("context_with_system", ({ messages }) => {
    const policy = current()?.policy();
    const scrubbed = policy && scrub(messages, policy);
    return scrubbed && { messages: scrubbed };
  });

  pi.on("tool_result", (event) => {
    const policy = event.toolName === "tool_search" ? current()?.policy() : undefined;
    return policy && scrubSearchResult(event, policy);
  });

  // A hidden declaration still executes, and scripts call deferred tools whether or not they are active.
  pi.on("tool_call", ({ toolName }) => {
    const mask = current()?.policy().masked.get(toolName);
    return mask && { block: true, reason: maskedReason(toolName, mask) };
  });
  pi.on("message_end", (event) => explainAbsence(event, () => current()?.policy()));
}
