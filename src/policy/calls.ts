import type { JsonObject } from "../util/json.ts";
import { itemsIn, objectIn, stringsIn } from "../util/json.ts";
import type { BranchEntry } from "./entries.ts";
import { TOOLBOX_TOOL } from "./tool.ts";

/** Whether the model called `toolbox` for this result. One of a tool that it ran has that tool's name, and `via`. */
export function answersToolbox({ toolName, via }: { readonly toolName?: unknown; readonly via?: unknown }): boolean {
  return (via ?? toolName) === TOOLBOX_TOOL;
}

/** Whether the last part of such a result is what `toolbox` added to tell how the tool is called. */
export function isBriefed(result: JsonObject): boolean {
  return answersToolbox(result) && (result.briefed ?? objectIn(result.details).briefed) === true;
}

/** The tool that a result message answers, and those that it called in turn. Leaves out calls that reached no tool. */
export function calledTools(result: JsonObject): string[] {
  if (isOutOfReach(result.toolName, errorOf(result))) return [];
  const nested = nestedCallsIn(result).filter(({ name, error }) => !isOutOfReach(name, error));
  // A tool that `toolbox` ran is the first of the nested calls.
  return stringsIn([result.via ? undefined : result.toolName, ...nested.map(({ name }) => name)]);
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

/** The first text of a result that failed. */
export function errorOf({ isError, content }: JsonObject): unknown {
  return isError === true ? objectIn(itemsIn(content)[0]).text : undefined;
}

/** Whether an error is Pi's answer to the call of a tool that was not declared. */
export function isNotFound(tool: unknown, error: unknown): boolean {
  return error === `Tool ${tool} not found` || startsWith(error, `Tool ${tool} is not available as a direct tool call`);
}

/** Pi had no such tool for the caller, or our block refused it. */
function isOutOfReach(tool: unknown, error: unknown): boolean {
  const isBlocked = ["switched off", "on demand"].some((state) => startsWith(error, `The tool ${tool} is ${state}.`));
  return isBlocked || isNotFound(tool, error);
}

function startsWith(text: unknown, start: string): boolean {
  return typeof text === "string" && text.startsWith(start);
}

/** How often each tool was called, by the model, by a script or through `toolbox`. */
export function countCalls(branch: readonly BranchEntry[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const entry of branch) {
    const message = objectIn(entry.message);
    if (message.role !== "toolResult") continue;
    for (const tool of calledTools(message)) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  }
  return counts;
}
