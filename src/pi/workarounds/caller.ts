import { realpathSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import type { ToolSource } from "../../policy/tool.ts";

/**
 * Tells whether a tool's own extension is on the current stack. Pi does not say who changed the active set,
 * yet an owner putting its tool to sleep and a plan mode taking it away call for opposite answers.
 */
export function isCalledBy(): (source: ToolSource) => boolean {
  const depth = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  const stack = new Error().stack ?? "";
  Error.stackTraceLimit = depth;

  const answers = new Map<string, boolean>();
  return (source) => {
    const answer = answers.get(source.path) ?? homesOf(source).some((home) => stack.includes(home));
    answers.set(source.path, answer);
    return answer;
  };
}

function homesOf({ path, origin, baseDir }: ToolSource): string[] {
  const isIndex = basename(path).startsWith("index.");
  const folder = origin === "package" && baseDir ? baseDir : isIndex ? dirname(path) : undefined;
  try {
    return [folder ?? path, realpathSync(folder ?? path)].map((home) => (folder ? home + sep : home));
  } catch {
    // Built-in and inline extensions have no file.
    return [];
  }
}
