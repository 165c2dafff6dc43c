import { objectIn, stringsIn } from "../../../util/json.ts";

/** Shared with pi-session-blackbox, so that its decisions show here too. */
export const MARKER = "session-blackbox.marker.v1";

const NOTE_FIELDS = ["text", "note", "decision", "message", "title"];

/** We write `{ text }`. In any other shape the note is a field named like one, or else the longest string. */
export function noteIn(data: unknown): string | undefined {
  const named = stringsIn(NOTE_FIELDS.map((field) => objectIn(data)[field])).find((note) => note.trim() !== "");
  if (named !== undefined) return named;
  let longest: string | undefined;
  const values = [data];
  for (const value of values) {
    if (typeof value === "string" && value.length > (longest?.length ?? 0)) longest = value;
    else if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) values.push(inner);
  }
  return longest;
}
