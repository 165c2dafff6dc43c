// A model that has seen only part of a file may write back what it saw, our marker included.
import type { ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { RECALL_TOOL } from "../../policy/tool.ts";
import { recallCall } from "./notes.ts";

/** Every marker of ours holds the call that gets the text. A script or a shell command may escape its quotes. */
const MARKER = /\[(?:Folded |The middle is cut: |Characters \d)[^\n]{0,600}?tbox_recall \{\\*"id\\*":\\*"([\w-]+)/g;
/** What a call looks for does not go into a file, and is how a marker comes out of one. */
const SOUGHT = /^old_?(text|str|string)$|^(search|pattern)$/i;

/** Only a marker of this conversation counts, so that a text about markers can still be written. */
export function refuseMarker({ input }: ToolCallEvent, isKnown: (id: string) => boolean): string | undefined {
  const pending = new Set<unknown>([input]);
  for (const value of pending) {
    if (typeof value === "object" && value !== null)
      for (const [key, inner] of Object.entries(value)) if (!SOUGHT.test(key)) pending.add(inner);
    if (typeof value !== "string" || !value.includes(RECALL_TOOL)) continue;
    const id = Array.from(value.matchAll(MARKER), ([, found = ""]) => found).find(isKnown);
    if (id) return describeRefusal(id);
  }
  return undefined;
}

function describeRefusal(id: string): string {
  return (
    "Not run: this holds a marker that stands for text which you have not seen, and that text would be lost. " +
    `Get it with ${recallCall(id)} and leave the marker out, or edit only the lines that you mean to change.`
  );
}
