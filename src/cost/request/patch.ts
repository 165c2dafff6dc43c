import type { Declaration } from "../wire.ts";

/** A system message, as Pi keeps the prompt and the tools: the first holds them whole, each later one a change. */
export interface Patch {
  readonly timestamp: number;
  readonly content?: unknown;
  /** `null` removes a section. */
  readonly sections?: Readonly<Record<string, string | null>>;
  readonly toolsAdded?: readonly Declaration[];
  readonly toolsRemoved?: readonly { readonly name: string }[];
}

export type Sections = Readonly<Record<string, string>>;

export function sectionsAfter(patches: readonly Patch[]): Sections {
  const sections = new Map<string, string>();
  for (const [name, text] of patches.flatMap((patch) => Object.entries(patch.sections ?? {}))) {
    if (text === null) sections.delete(name);
    else sections.set(name, text);
  }
  return Object.fromEntries(sections);
}

export function toolsAfter(patches: readonly Patch[]): Map<string, Declaration> {
  const tools = new Map<string, Declaration>();
  for (const { toolsRemoved = [], toolsAdded = [] } of patches) {
    for (const { name } of toolsRemoved) tools.delete(name);
    for (const tool of toolsAdded) tools.set(tool.name, tool);
  }
  return tools;
}

export function merged(patches: readonly Patch[]): Patch {
  return { timestamp: 0, sections: sectionsAfter(patches), toolsAdded: [...toolsAfter(patches).values()] };
}

export function withoutTools<Each extends Patch>(patch: Each, isGone: (name: string) => boolean): Each {
  const isKept = ({ name }: { readonly name: string }): boolean => !isGone(name);
  return { ...patch, toolsAdded: patch.toolsAdded?.filter(isKept), toolsRemoved: patch.toolsRemoved?.filter(isKept) };
}
