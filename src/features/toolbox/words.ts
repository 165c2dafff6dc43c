import type { Tool } from "../../policy/tool.ts";
import { oneLine } from "../../util/text.ts";

/** `getHTTPStatus_v2` is get, http, status, v2. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ");
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Without the `mcp__server__` that all of a server's tools share. */
export function bareName({ name, namespace }: Pick<Tool, "name" | "namespace">): string {
  const prefix = `${namespace?.name}__`;
  return name.startsWith(prefix) ? name.slice(prefix.length) : name;
}

/** The start of a text, on one line. */
export function excerpt(text: string, most: number): string {
  const line = oneLine(text.slice(0, most * 8));
  return line.length > most ? `${line.slice(0, most - 1).trimEnd()}…`.toWellFormed() : line;
}
