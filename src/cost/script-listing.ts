import type { Catalog } from "../policy/catalog.ts";
import type { Toolset } from "../policy/toolset.ts";

// Codemode lists tools and namespaces in a section of the prompt, and MCP its servers in another.

const LISTED_DECLARATION = /\n\n### `([^`\n]+)`[^\n]*\n.*?\ncodemode tool declaration:\n```ts\n.*?\n```/gs;
/** In the section, a declaration ends with a line break of its own. */
const SECTION_DECLARATION = new RegExp(`${LISTED_DECLARATION.source}\\n`, "gs");
/** Before Pi 1.9, in codemode's description. */
const NAMESPACE_HEADING = /\n\n## ([\w-]+).*?(?=\n\n##|$)/gs;
const BARE_HEADING = /\nNamespaces of tools scripts can call.*(?=\n<\/codemode>)/;
const LISTED_NAMESPACE = /\n- ([\w-]+)(?=[ :\n]|$).*/g;
const LISTED_NAMES = /^(Tools scripts can call: )(.*)$/m;

export const LISTING_SECTIONS = ["codemode", "mcp_servers"];

export function scriptName(tool: string): string {
  return tool.replace(/^\d|[^\w$]/gu, "_");
}

/** Such a section as it would be without these tools and namespaces, to the byte. */
export function unlisted(text: string, identifiers: ReadonlySet<string>): string {
  const drop = (part: string, identifier: string): string => (identifiers.has(identifier) ? "" : part);
  return text
    .replace(text.startsWith("<") ? SECTION_DECLARATION : LISTED_DECLARATION, drop)
    .replace(NAMESPACE_HEADING, drop)
    .replace(LISTED_NAMESPACE, drop)
    .replace(BARE_HEADING, "")
    .replace(LISTED_NAMES, (_line, lead: string, names: string) => {
      const kept = names.split(", ").filter((name) => !identifiers.has(name));
      return kept.length > 0 ? lead + kept.join(", ") : "";
    });
}

/** The tools and namespaces that such a section names. */
export function listedIn(text: string): string[] {
  const namespaces = [...text.matchAll(LISTED_NAMESPACE)].flatMap(([, name]) => name ?? []);
  return [...namespaces, ...(LISTED_NAMES.exec(text)?.[2]?.split(", ") ?? [])];
}

/** How those sections name a toolset's tools. */
export function identifiersOf({ tools }: Catalog, toolset: Toolset): Set<string> {
  const namespaces = toolset.tools.flatMap((name) => tools.get(name)?.namespace?.name ?? []);
  return new Set([...toolset.tools.map(scriptName), ...namespaces, ...(toolset.connects ? [toolset.label] : [])]);
}
