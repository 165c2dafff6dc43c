import type { Tool } from "../../policy/tool.ts";
import { bareName } from "../../policy/tool.ts";

/** `getHTTPStatus_v2` is get, http, status, v2. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ");
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Pi turns a `-` in a server's names into `_`, and models join a server and its tool in many ways. */
export function looseName(name: string): string {
  return name.toLowerCase().replace(/[-_./:]+/g, "_");
}

/** The loose forms of `mcp__github__get_issue`, `github__get_issue` and `get_issue`. */
export function spellingsOf(tool: Pick<Tool, "name" | "namespace">): string[] {
  return [...new Set([tool.name, tool.name.replace(/^mcp__/, ""), bareName(tool)])].map(looseName);
}
