import type { SystemMessage } from "@earendil-works/pi-ai";
import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { CODEMODE_TOOL } from "../../cost/codemode.ts";
import type { Policy } from "../../policy/resolve.ts";
import { isDeclarable } from "../../policy/tool.ts";
import { objectIn, stringsIn } from "../../util/json.ts";
import { plural } from "../../util/text.ts";

const LISTED_DECLARATION = /\n?### `([^`\n]+)`[^\n]*\n.*?\ncodemode tool declaration:\n```ts\n.*?\n```\n?/gs;
const LISTED_NAMESPACE = /\n- ([\w-]+)(?=[ :\n]|$).*/g;
const LISTED_NAMES = /^(Tools scripts can call: )(.*)$/m;

/** The masked tools that codemode lists, as scripts spell them, and the namespaces that are off whole. */
export function maskedScriptTools({ catalog, masked }: Pick<Policy, "catalog" | "masked">): Set<string> {
  const scripted = [...catalog.tools.values()].filter((tool) => !isDeclarable(tool));
  const listed = scripted.filter(({ name, exposure }) => exposure === "codemode" && masked.has(name));
  const namespaces = [...Map.groupBy(scripted, ({ namespace }) => namespace?.name)].flatMap(([namespace, tools]) =>
    namespace && tools.every(({ name }) => masked.get(name) === "toolset") ? namespace : [],
  );
  return new Set([...listed.map(({ name }) => scriptName(name)), ...namespaces]);
}

export function scriptName(tool: string): string {
  return tool.replace(/^\d|[^\w$]/gu, "_");
}

/** Codemode lists tools in a section of the prompt, and on older Pis in its own description. MCP has a section too. */
export function withoutListedTools(message: SystemMessage, identifiers: ReadonlySet<string>): SystemMessage {
  const scrub = (text: string): string =>
    text
      .replace(LISTED_DECLARATION, (block, identifier: string) => (identifiers.has(identifier) ? "" : block))
      .replace(LISTED_NAMESPACE, (line, name: string) => (identifiers.has(name) ? "" : line))
      .replace(LISTED_NAMES, (_line, lead: string, names: string) => {
        const kept = names.split(", ").filter((name) => !identifiers.has(name));
        return kept.length > 0 ? lead + kept.join(", ") : "";
      });
  const result = { ...message };
  for (const name of [CODEMODE_TOOL, "mcp_servers"]) {
    const section = message.sections?.[name];
    if (section) result.sections = { ...result.sections, [name]: scrub(section) };
  }
  result.toolsAdded &&= result.toolsAdded.map((tool) =>
    tool.name === CODEMODE_TOOL ? { ...tool, description: scrub(tool.description) } : tool,
  );
  return result;
}

/** `tool_search` would tell the model that it has loaded a tool which we have just taken out again. */
export function scrubSearchResult(
  event: ToolResultEvent,
  policyOf: () => Policy | undefined,
): ToolResultEventResult | undefined {
  if (event.toolName !== "tool_search") return undefined;
  const masked = policyOf()?.masked;
  const found = stringsIn(objectIn(event.details).loaded);
  const loaded = found.filter((name) => !masked?.has(name));
  if (loaded.length === found.length) return undefined;
  const lines = event.content.flatMap((part) => (part.type === "text" ? part.text.split("\n") : []));
  const kept = lines.filter((line) => loaded.some((name) => line.startsWith(`- ${name}:`)));
  const heading = `Loaded ${plural(loaded.length, "tool")}. The user has switched off the other matches.`;
  return { content: [{ type: "text", text: [heading, ...kept].join("\n") }], details: { loaded } };
}
