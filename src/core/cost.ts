import type { Tool } from "./tool.ts";

/** The characters of a tool's declaration. */
export function declarationChars({ name, description, parameters }: Tool): number {
  return JSON.stringify({ type: "function", function: { name, description, parameters } }).length;
}
