import type { ToolsetSpec } from "../src/policy/catalog.ts";
import type { Tool } from "../src/policy/tool.ts";
import { declarationOf } from "./sample-declarations.ts";

/** A tool of the loose extension `sample`, with `size` string parameters. */
export function sampleTool(name: string, overrides: Partial<Tool> = {}, size = 2): Tool {
  const properties = Array.from({ length: size }, (_, index) => [
    `option_${index}`,
    { type: "string", description: "Narrows what the call applies to." },
  ]);
  return {
    name,
    description: `Runs ${name.replaceAll("_", " ")}.`,
    parameters: { type: "object", properties: Object.fromEntries(properties) },
    exposure: "direct",
    sourceInfo: { source: "auto", path: "/agent/extensions/sample.ts", origin: "top-level" },
    ...overrides,
  };
}

const BUILT_IN = { source: "builtin", path: "builtin:mcp", origin: "top-level" } as const;

export function mcpTool(server: string, name: string, overrides: Partial<Tool> = {}, size = 2): Tool {
  const own = {
    namespace: { name: `mcp__${server}` },
    sourceInfo: BUILT_IN,
    description: `Runs ${name.replaceAll("_", " ")}.`,
  };
  const annotations = { readOnlyHint: /^(get|list|read|search)_/.test(name) };
  return sampleTool(`mcp__${server}__${name}`, { ...own, annotations, ...overrides }, size);
}

export function sampleSpec(id: string, names: readonly string[], rest: Partial<ToolsetSpec> = {}): ToolsetSpec {
  return { id, persistKey: `toolset-state:${id}`, names, ...rest };
}

const PORTAL = { source: "npm:pi-portal@2.1.0", path: "/agent/npm/pi-portal/index.ts", origin: "package" } as const;
const LENS = { source: "auto", path: "/agent/extensions/lens/index.ts", origin: "top-level" } as const;
const TASKS = { source: "npm:pi-tasks@0.4.2", path: "/agent/npm/pi-tasks/index.ts", origin: "package" } as const;

const from = (sourceInfo: Tool["sourceInfo"], names: string): Tool[] =>
  names.split(" ").map((name) => sampleTool(name, { sourceInfo, ...declarationOf(name) }));
const served = (server: string, names: string, more: Partial<Tool> = {}): Tool[] =>
  names.split(" ").map((name) => mcpTool(server, name, { ...declarationOf(name), ...more }));

export const SAMPLE_TOOLS: readonly Tool[] = [
  ...from(BUILT_IN, "read bash edit write grep"),
  ...from(PORTAL, "web_search web_fetch learn_site"),
  ...from(LENS, "lens_symbols lens_references"),
  ...from(TASKS, "task_add task_list"),
  ...served("github", "create_issue create_pull_request get_issue list_commits search_code merge_pull_request"),
  ...served("memory", "read_graph create_entities search_nodes"),
  ...served("docs", "search_pages get_page", { exposure: "deferred" }),
];

export const SAMPLE_SPECS: readonly ToolsetSpec[] = [
  sampleSpec("portal.web", ["web_search", "web_fetch"], { label: "Web", description: "Search and read the web." }),
  sampleSpec("portal.learn", ["learn_site"], { label: "Site memory", requires: ["portal.web"] }),
];
