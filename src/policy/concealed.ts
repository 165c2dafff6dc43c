import { Type } from "typebox";
import { fieldsOf, NAMES } from "../util/shape.ts";
import type { Entry } from "./entries.ts";

// A tool on demand stays active in Pi, so that other extensions can see it and take it away. Pi therefore stores its
// declaration in the session, and requests leave that out.

export const CONCEALED_ENTRY = "tbox-concealed";
const RECORD = Type.Object({ tools: NAMES });

/** The parts of a policy that are read here. */
interface Masks {
  readonly masked: ReadonlyMap<string, string>;
}
interface Recorded {
  readonly ledger: { readonly concealed: ReadonlySet<string> };
}

/** Whether a tool must not even be active. */
export function isOff({ masked }: Masks, tool: string): boolean {
  return masked.has(tool) && !isWaiting({ masked }, tool);
}

/** Whether a tool is on demand and not on loan. */
export function isWaiting({ masked }: Masks, tool: string): boolean {
  return masked.get(tool) === "on-demand";
}

/**
 * The tools whose stored declarations the next request leaves out. One that is switched off or uninstalled stays
 * among them: some providers are sent the whole history of the tools, in which it would otherwise appear.
 */
export function concealedIn(policy: Masks & Recorded, active: () => Iterable<string>): Set<string> {
  const { masked, ledger } = policy;
  const concealed = new Set(ledger.concealed);
  // This is asked several times in each request, and mostly no tool has come back, so `active` is not needed.
  if (concealed.values().some((name) => !masked.has(name)))
    for (const name of active()) if (!masked.has(name)) concealed.delete(name);
  for (const [name, mask] of masked) if (mask === "on-demand") concealed.add(name);
  return concealed;
}

/** Undefined if the branch already records these. */
export function concealedEntry({ ledger }: Recorded, concealed: ReadonlySet<string>): Entry | undefined {
  const isRecorded = concealed.size === ledger.concealed.size && concealed.isSubsetOf(ledger.concealed);
  return isRecorded ? undefined : { customType: CONCEALED_ENTRY, data: { tools: [...concealed] } };
}

export function readConcealed(stored: unknown): ReadonlySet<string> {
  return new Set(fieldsOf(RECORD, stored).tools);
}
