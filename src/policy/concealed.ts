import { Type } from "typebox";
import { onceFor } from "../util/once-for.ts";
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
  const mask = masked.get(tool);
  return mask !== undefined && mask !== "on-demand";
}

/** Whether a tool is on demand and not on loan. */
export function isWaiting({ masked }: Masks, tool: string): boolean {
  return masked.get(tool) === "on-demand";
}

/**
 * The tools whose stored declarations the next request leaves out. One that is switched off or uninstalled stays
 * among them: some providers are sent the whole history of the tools, in which it would otherwise appear.
 */
export function concealedIn({ masked, ledger }: Masks & Recorded, active: () => Iterable<string>): ReadonlySet<string> {
  const { added, unmasked } = unrecordedIn(masked)(ledger.concealed);
  // This is asked several times in each request, and mostly the branch has it right.
  if (added.length === 0 && unmasked.size === 0) return ledger.concealed;
  const concealed = new Set([...ledger.concealed, ...added]);
  if (unmasked.size > 0) for (const name of active()) if (unmasked.has(name)) concealed.delete(name);
  return concealed;
}

/** How the masks differ from a record of the concealed tools. */
const unrecordedIn = onceFor((masked: Masks["masked"]) =>
  onceFor((recorded: ReadonlySet<string>) => {
    const added: string[] = [];
    for (const [name, mask] of masked) if (mask === "on-demand" && !recorded.has(name)) added.push(name);
    return { added, unmasked: recorded.difference(masked) };
  }),
);

/** Undefined if the branch already records these. */
export function concealedEntry({ ledger }: Recorded, concealed: ReadonlySet<string>): Entry | undefined {
  if (concealed === ledger.concealed) return undefined;
  const isRecorded = concealed.size === ledger.concealed.size && concealed.isSubsetOf(ledger.concealed);
  return isRecorded ? undefined : { customType: CONCEALED_ENTRY, data: { tools: [...concealed] } };
}

export function readConcealed(stored: unknown): ReadonlySet<string> {
  return new Set(fieldsOf(RECORD, stored).tools);
}
