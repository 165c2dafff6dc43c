import { sum } from "../../util/lists.ts";
import type { Pricer } from "../pricer.ts";
import { appendsSections, type ChangeStyle, changeStyle, type Declaration, type Model, textChars } from "../wire.ts";
import { type Patch, sectionsAfter, toolsAfter } from "./patch.ts";

/** A piece of a request. `frame` is about what the provider's format puts around it. */
export type Part = { readonly frame: number } & ({ readonly tool: Declaration } | { readonly text: string });

const MESSAGE_FRAME = 40;

/** All of a request but the conversation, in the order in which a provider caches it. */
export function layOut(patches: readonly Patch[], model: Model | undefined): Part[] {
  if (!appendsSections(model)) {
    const tools = [...toolsAfter(patches).values()].map((tool) => ({ tool, frame: 1 }));
    return [...tools, { text: textOf({ timestamp: 0, sections: sectionsAfter(patches) }, true), frame: MESSAGE_FRAME }];
  }
  const style = changeStyle(model);
  const inList = lastRewrite(patches, style) + 1;
  const parts: Part[] = [...toolsAfter(patches.slice(0, inList)).values()].map((tool) => ({ tool, frame: 1 }));
  for (const [at, patch] of patches.entries()) {
    const text = textOf(patch, at === 0);
    if (text !== "" || at === 0) parts.push({ text, frame: MESSAGE_FRAME });
    if (at >= inList) parts.push(...inPlace(patch, style, model));
  }
  return parts;
}

/** The last patch whose tools go into the list at the head of a request, which costs the cache. */
export function lastRewrite(patches: readonly Patch[], style: ChangeStyle): number {
  if (style === "append") return 0;
  const declared = new Set<string>();
  let last = 0;
  for (const [at, { toolsAdded = [], toolsRemoved = [] }] of patches.entries()) {
    if (toolsRemoved.length > 0 || toolsAdded.some(({ name }) => style === "rewrite" || declared.has(name))) last = at;
    for (const { name } of toolsAdded) declared.add(name);
  }
  return last;
}

function textOf({ content, sections = {} }: Patch, isHead: boolean): string {
  const texts = Object.entries(sections).map(([name, text]) => {
    if (isHead) return text;
    return text === null
      ? `Removed system prompt section "${name}".`
      : `Updated system prompt section "${name}":\n\n${text}`;
  });
  return [typeof content === "string" ? content : "", ...texts].filter(Boolean).join("\n\n");
}

/** By format, the characters around a list of additions, each of them, a list of removals, and each of those. */
function framesOf(style: ChangeStyle, api = ""): readonly [number, number, number, number] {
  if (api === "anthropic-messages") return [15, 73, 15, 67];
  if (api === "openai-completions") return [30, 1, 0, 0];
  return style === "append" ? [300, 1, 95, 4] : [270, 30, 0, 0];
}

function inPlace({ toolsAdded = [], toolsRemoved = [] }: Patch, style: ChangeStyle, model: Model | undefined): Part[] {
  const [additions, addition, removals, removal] = framesOf(style, model?.api);
  const redefined = new Set(toolsAdded.map(({ name }) => name));
  const removed = toolsRemoved.filter(({ name }) => !redefined.has(name));
  return [
    ...removed.map(({ name }, at) => ({ text: name, frame: removal + (at === 0 ? removals : 0) })),
    ...toolsAdded.map((tool, at) => ({ tool, frame: addition + (at === 0 ? additions : 0) })),
  ];
}

export function charsIn(parts: readonly Part[], pricer: Pricer): number {
  return sum(
    parts.map((part) => part.frame + ("tool" in part ? pricer.declarationChars(part.tool) : textChars(part.text))),
  );
}
