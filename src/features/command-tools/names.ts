import { CODEMODE_TOOL } from "../../cost/codemode.ts";
import { ANCHOR_TOOL, TOOLBOX_TOOL } from "../../policy/tool.ts";
import type { Identity } from "../../policy/toolset.ts";

/** The second is for when another extension has the first. */
export const WAIT_NAMES = ["wait", "tbox_wait"] as const;

/** `--tools` can leave these unregistered, and scripts read the last three of any object. */
const RESERVED: readonly string[] = [
  ...WAIT_NAMES,
  ...[ANCHOR_TOOL, TOOLBOX_TOOL, CODEMODE_TOOL, "tool_search"],
  ...["__proto__", "then", "toJSON"],
];
const LONGEST_NAME = 64;

/** `tool_search` may declare the tool to a provider, and providers refuse `$`. */
export function toolNameOf(name: string): string {
  return name.replace(/\W/g, "_");
}

/** Why a file's name cannot be a tool's. */
export function nameProblem(name: string): string | undefined {
  if (!/^[A-Za-z_$][\w$]*$/.test(name)) {
    const usable = toolNameOf(name).replace(/^(?=\d)/, "_");
    const example = /[a-z]/i.test(usable) ? `, as in ${usable}` : "";
    return `A name takes letters, digits, _ and $, and does not start with a digit${example}.`;
  }
  if (name.length > LONGEST_NAME) return `A name takes at most ${LONGEST_NAME} characters.`;
  if (toolNameOf(name).startsWith("mcp__")) return "Names that start with mcp__ belong to MCP servers.";
  return RESERVED.includes(toolNameOf(name)) ? `The name ${name} is reserved.` : undefined;
}

/** Each command tool is a toolset of its own. */
export function commandIdentity(name: string): Identity {
  const origin = "a command tool: see /dynamic-tools";
  return { id: `tbox.cmd@${name}`, kind: "command", label: name, origin, isScripted: true };
}
