import { objectIn } from "../util/json.ts";
import { matchesPattern } from "../util/pattern.ts";

/** A registered tool: the part of Pi's `ToolInfo` that we read. */
export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly parameters: unknown;
  readonly outputSchema?: unknown;
  readonly promptGuidelines?: readonly string[];
  readonly exposure: "direct" | "model-only" | "codemode" | "deferred" | "hidden";
  readonly namespace?: { readonly name: string; readonly description?: string };
  readonly annotations?: { readonly readOnlyHint?: boolean; readonly destructiveHint?: boolean };
  readonly sourceInfo: ToolSource;
}

export interface ToolSource {
  readonly source: string;
  readonly path: string;
  readonly origin: "package" | "top-level";
  readonly baseDir?: string;
}

export const ANCHOR_TOOL = "tbox_anchor";
export const TOOLBOX_TOOL = "toolbox";
export const RECALL_TOOL = "tbox_recall";

/** Pi's own ways to a tool that it does not declare. */
export const SCRIPT_ROUTES = ["codemode", "tool_search"];
export const PI_DEFAULT_TOOLS = ["read", "bash", "edit", "write"];

const MCP_PREFIX = "mcp__";
export const MCP_RESOURCE_TOOLS = ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"];

/** Whether Pi activates the tool by itself, as opposed to leaving it to scripts and `tool_search`. */
export function isDeclarable(tool: Tool): boolean {
  return tool.exposure === "direct" || tool.exposure === "model-only";
}

/** Providers refuse a whole request for one parameter with a name such as `$filter`. */
export function providersAccept({ name, parameters }: Tool): boolean {
  const pending = new Set([parameters]);
  for (const value of pending) {
    if (typeof value !== "object" || value === null) continue;
    if (Object.keys(objectIn(objectIn(value).properties)).some((key) => !/^[\w.-]{1,64}$/.test(key))) return false;
    for (const inner of Object.values(value)) pending.add(inner);
  }
  return /^[\w-]{1,64}$/.test(name);
}

/** `patterns` are those that the user's settings count as read-only. */
export function isLowRisk(
  patterns: readonly string[] = [],
  { name, annotations }: Pick<Tool, "name" | "annotations">,
): boolean {
  return annotations?.readOnlyHint === true || patterns.some((pattern) => matchesPattern(pattern, name));
}

export function mcpServerOf(tool: Tool): string | undefined {
  const namespace = tool.namespace?.name;
  return namespace?.startsWith(MCP_PREFIX) ? namespace.slice(MCP_PREFIX.length) : undefined;
}

export function isMcpResourceTool(tool: Tool): boolean {
  return tool.sourceInfo.source === "builtin" && MCP_RESOURCE_TOOLS.includes(tool.name);
}

/** Pi's and its host's own tools, which only their exact name switches. MCP tools also report the source `builtin`. */
export function isBuiltIn(tool: Tool): boolean {
  const { source } = tool.sourceInfo;
  return (source === "builtin" || source === "sdk") && mcpServerOf(tool) === undefined;
}

/** `mcp__github__get_issue` as `get_issue`. Other names stay whole. */
export function withoutServer(tool: string): string {
  return tool.replace(/^mcp__.+?__/, "");
}

/** Without the `mcp__server__` that all of a server's tools share. */
export function bareName({ name, namespace }: Pick<Tool, "name" | "namespace">): string {
  const prefix = `${namespace?.name}__`;
  return name.startsWith(prefix) ? name.slice(prefix.length) : name;
}

/** An extension's tool of one of these names takes the place of Pi's own. */
export const BUILT_IN_NAMES: ReadonlySet<string> = new Set(
  "read bash edit write grep find ls powershell codemode tool_search".split(" "),
);
