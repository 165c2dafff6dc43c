import { tidyCall } from "../../src/features/toolbox/tidy-call.ts";
import type { JsonObject } from "../../src/util/json.ts";

/** The transcript has the call as the model wrote it, and in pieces while it arrives. */
export function calledIn(args: JsonObject): { tool: string; args: JsonObject } | undefined {
  try {
    const { action, tool, arguments: given = {} } = tidyCall(args);
    return action === "call" && typeof tool === "string" ? { tool: tool.trim(), args: given } : undefined;
  } catch {
    return undefined;
  }
}
