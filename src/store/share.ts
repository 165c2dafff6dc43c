import { estimate } from "../cost/estimate.ts";
import { sum } from "../util/lists.ts";
import { skillChars } from "./skills.ts";
import type { Snapshot } from "./snapshot.ts";

/** Past this share of the context window, declared tools and skills are worth a word. */
const HIGH_SHARE = 0.1;
/** Below this part of what the two take together, either of them is not worth naming. */
const SMALL_PART = 0.1;

export interface Share {
  /** Of the context window. */
  readonly fraction: number;
  /** What takes it. */
  readonly of: readonly ("tools" | "skills")[];
}

/** The share of the window that skills and the declared tools of extensions and servers take, while it is high. */
export function highShare(snapshot: Snapshot): Share | undefined {
  if (snapshot.parentPid) return undefined;
  const chars = { tools: toolChars(snapshot), skills: skillChars(snapshot) };
  const total = chars.tools + chars.skills;
  const fraction = total > 0 ? estimate(total, snapshot.tariff()).contextShare : null;
  if (fraction === null || fraction <= HIGH_SHARE) return undefined;
  return { fraction, of: (["tools", "skills"] as const).filter((kind) => chars[kind] > total * SMALL_PART) };
}

function toolChars({ catalog, active, bill }: Snapshot): number {
  if (!active.values().some((name) => catalog.ownerOf.has(name))) return 0;
  const { chars, total } = bill();
  const unowned = [...chars.keys()].filter((name) => !catalog.ownerOf.has(name));
  return total - sum(unowned.map((name) => chars.get(name) ?? 0));
}
