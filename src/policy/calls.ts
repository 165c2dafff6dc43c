import type { JsonObject } from "../util/json.ts";
import { itemsIn, objectIn, stringsIn } from "../util/json.ts";
import type { BranchEntry } from "./entries.ts";

/** The tool that a result message answers, and those that it called in turn. */
export function calledTools(result: JsonObject): string[] {
  return stringsIn([result.toolName, ...nestedCallsIn(result).map(({ name }) => name)]);
}

/** Pi records 256 calls. A script's own list has the rest, among rows for model calls, whose ids end otherwise. */
export function nestedCallsIn({ nestedCalls, details, toolCallId }: JsonObject): JsonObject[] {
  const { calls, complete } = objectIn(nestedCalls);
  const recorded = itemsIn(calls).map(objectIn);
  if (complete !== false) return recorded;
  const known = new Set(recorded.map(({ id }) => id));
  const isLeftOut = ({ id }: JsonObject): boolean =>
    typeof id === "string" && !known.has(id) && /^(.*)\/\d+$/.exec(id)?.[1] === toolCallId;
  return [...recorded, ...itemsIn(objectIn(details).calls).map(objectIn).filter(isLeftOut)];
}

/** Whether a result is Pi's answer to the call of a tool that was not declared. */
export function isNotFound({ toolName, isError, content }: JsonObject): boolean {
  return isError === true && objectIn(itemsIn(content)[0]).text === `Tool ${toolName} not found`;
}

/** How often each tool was called, by the model, by a script or through `toolbox`. */
export function countCalls(branch: readonly BranchEntry[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const entry of branch) {
    const message = objectIn(entry.message);
    if (message.role !== "toolResult" || isNotFound(message)) continue;
    for (const tool of calledTools(message)) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  }
  return counts;
}
