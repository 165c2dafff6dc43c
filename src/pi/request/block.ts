import type { ToolCallEvent, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import { isOff } from "../../policy/concealed.ts";
import { offTargetOf } from "../../policy/mcp-adapter.ts";
import type { Policy } from "../../policy/resolve.ts";
import { objectIn } from "../../util/json.ts";
import type { UndeclaredCalls } from "../undeclared-calls.ts";
import { maskedReason } from "./explain-absence.ts";
import { refuseResourceCall } from "./mcp-resources.ts";

/** A hidden declaration still executes, scripts call inactive tools, and some tools reach others. */
export function blockWhatIsOff(
  event: ToolCallEvent,
  policy: Policy,
  calls: UndeclaredCalls,
): ToolCallEventResult | undefined {
  const { toolName } = event;
  if (calls.needsGate(event, policy)) return { block: true, reason: maskedReason(toolName, "on-demand") };
  const name = isOff(policy, toolName) ? toolName : offTargetOf(policy, toolName, objectIn(event.input));
  const mask = name === undefined ? undefined : policy.masked.get(name);
  const reason = name && mask ? maskedReason(name, mask) : refuseResourceCall(event, policy);
  return reason === undefined ? undefined : { block: true, reason };
}
