import type { SystemMessage } from "@earendil-works/pi-ai";
import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { CODEMODE_TOOL } from "../../cost/codemode.ts";
import { LISTING_SECTIONS, scriptName, unlisted } from "../../cost/script-listing.ts";
import type { Policy } from "../../policy/resolve.ts";
import { isDeclarable } from "../../policy/tool.ts";
import { isConnecting } from "../../policy/toolset.ts";
import { objectIn, stringsIn } from "../../util/json.ts";
import { plural } from "../../util/text.ts";

/**
 * The masked tools that codemode lists, as scripts spell them, and the namespaces that are masked whole. In its mode
 * `only` it lists every active tool, and so the concealed ones.
 */
export function maskedScriptTools(
  { catalog, masked, decisions }: Pick<Policy, "catalog" | "masked" | "decisions">,
  concealed: ReadonlySet<string>,
): Set<string> {
  const all = [...catalog.tools.values()];
  const listed = all.filter(({ name, exposure }) => exposure === "codemode" && masked.has(name));
  const namespaces = [...Map.groupBy(all, ({ namespace }) => namespace?.name)].flatMap(([namespace, tools]) => {
    const scripted = tools.filter((tool) => !isDeclarable(tool));
    const isListed = scripted.length > 0 || tools.some(({ name }) => concealed.has(name));
    const isMasked = (scripted.length > 0 ? scripted : tools).every(({ name }) => masked.has(name));
    return namespace && isListed && isMasked ? namespace : [];
  });
  const unconnected = [...catalog.toolsets.values()].filter(
    (toolset) => isConnecting(toolset) && decisions.get(toolset.id)?.state === "off",
  );
  return new Set([
    ...listed.map(({ name }) => scriptName(name)),
    ...concealed.values().map(scriptName),
    ...namespaces,
    ...unconnected.map(({ label }) => label),
  ]);
}

/** Codemode lists tools in a section of the prompt, and on older Pis in its own description. MCP has a section too. */
export function hasListing({ sections, toolsAdded = [] }: SystemMessage): boolean {
  return LISTING_SECTIONS.some((name) => sections?.[name]) || toolsAdded.some(({ name }) => name === CODEMODE_TOOL);
}

export function withoutListedTools(message: SystemMessage, identifiers: ReadonlySet<string>): SystemMessage {
  const scrub = (text: string): string => unlisted(text, identifiers);
  const result = { ...message };
  for (const name of LISTING_SECTIONS) {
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
