import { parseArgs } from "@earendil-works/pi-coding-agent";
import type { ToolFlags } from "../../policy/drift.ts";
import { matchesPattern } from "../../util/pattern.ts";

/** Whether Pi's command line keeps a tool from ever being active. Pi tells extensions nothing of it. */
export function readToolExclusions(): (tool: string) => boolean {
  const { tools = [] } = parseArgs(process.argv.slice(2));
  // A list of only +name and -name entries edits the default selection, and excludes nothing.
  const allowed = tools.filter((entry) => !/^[+-]/.test(entry));
  const restricted = readToolFlags().hasAllowlist;
  const isListed = readExcludeList();
  return (tool) => isListed(tool) || (restricted && !allowed.some((pattern) => matchesPattern(pattern, tool)));
}

export function readToolFlags(): ToolFlags {
  const { tools = [], noTools = false, excludeTools = [] } = parseArgs(process.argv.slice(2));
  return { hasAllowlist: noTools || tools.some((entry) => !/^[+-]/.test(entry)), excluded: excludeTools };
}

/** Whether `--exclude-tools` names a tool, which no `--tools` overrules. */
export function readExcludeList(): (tool: string) => boolean {
  const { excludeTools = [] } = parseArgs(process.argv.slice(2));
  return (tool) => excludeTools.some((pattern) => matchesPattern(pattern, tool));
}

/** Whether the command line asks for one of Pi's own tools (true), turns it down (false), or says nothing. */
export function flaggedChoice(tool: string, isBaseTool: boolean): boolean | undefined {
  const { tools = [], noBuiltinTools } = parseArgs(process.argv.slice(2));
  const last = tools.findLast((entry) => matchesPattern(entry.replace(/^[+-]/, ""), tool));
  if (last !== undefined) return !last.startsWith("-");
  return noBuiltinTools && isBaseTool ? false : undefined;
}
