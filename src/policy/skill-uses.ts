// How often each skill was used on a branch: by a read of its file, or by `/skill:name`.
import { itemsIn, type JsonObject, objectIn, stringsIn } from "../util/json.ts";
import { nestedCallsIn } from "./calls.ts";
import type { BranchEntry } from "./entries.ts";
import type { Skill } from "./skills.ts";
import { TOOLBOX_TOOL } from "./tool.ts";

/** How Pi begins the message that `/skill:name` sends. */
const INVOCATION = /^<skill name="([^"\n]+)" location="/;
const SHELLS = ["bash", "powershell"];
const SHELL_WORD = /"([^"\n]*)"|'([^'\n]*)'|[^\s"';&|<>()]+/g;

/** By a skill's name. `resolvePath` gives the whole path that a tool would make of the model's. */
export function countSkillUses(
  branch: readonly BranchEntry[],
  skills: readonly Skill[],
  resolvePath: (path: string) => string,
): Map<string, number> {
  const nameAt = new Map(skills.map(({ name, path }) => [resolvePath(path), name]));
  const usedIn = skillUseReader((path) => nameAt.get(resolvePath(path)));
  const uses = new Map<string, number>();
  for (const entry of branch)
    for (const name of usedIn(objectIn(entry.message))) uses.set(name, (uses.get(name) ?? 0) + 1);
  return uses;
}

/** Is given every message in turn, and names the skills that it uses. */
export function skillUseReader(skillAt: (path: string) => string | undefined): (message: JsonObject) => string[] {
  const calls = new Map<unknown, JsonObject>();
  return (message) => {
    if (message.role === "user") return stringsIn([skillInvokedBy(message)]);
    for (const part of message.role === "assistant" ? itemsIn(message.content).map(objectIn) : [])
      if (part.type === "toolCall" && filesReadBy(part).length > 0) calls.set(part.id, part);
      else calls.delete(part.id);
    if (message.role !== "toolResult" || (calls.size === 0 && !message.nestedCalls)) return [];
    const own = message.isError === true ? undefined : calls.get(message.toolCallId);
    // A tool that `toolbox` ran is among the nested calls.
    const ran = [...(own && own.name !== TOOLBOX_TOOL ? [own] : []), ...nestedCallsIn(message).filter(hasWorked)];
    return ran.flatMap((call) => [...new Set(filesReadBy(call).flatMap((path) => skillAt(path) ?? []))]);
  };
}

/** The skill that a message of the user's is `/skill:name` for. */
export function skillInvokedBy(message: JsonObject): string | undefined {
  return message.role === "user" ? INVOCATION.exec(firstText(message))?.[1] : undefined;
}

function hasWorked({ error }: JsonObject): boolean {
  return error === undefined;
}

function firstText({ content }: JsonObject): string {
  return stringsIn([content, objectIn(itemsIn(content)[0]).text])[0] ?? "";
}

/** The Markdown files, as no other is a skill. A shell command counts as reading each one that it names. */
function filesReadBy({ name, arguments: given }: JsonObject): string[] {
  const { path, command } = objectIn(given);
  if (name === "read") return typeof path === "string" && path.endsWith(".md") ? [path] : [];
  if (typeof command !== "string" || !command.includes(".md") || !SHELLS.some((shell) => shell === name)) return [];
  const words = [...command.matchAll(SHELL_WORD)].map(([word, double, single]) => double ?? single ?? word);
  return words.filter((word) => word.endsWith(".md"));
}
