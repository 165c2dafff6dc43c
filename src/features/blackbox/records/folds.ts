import type { BatchAccount } from "../../../cost/books.ts";
import { dataOf, ENTRY } from "../../../policy/entries.ts";
import { describeBatch } from "../../../store/batches.ts";
import type { JsonObject } from "../../../util/json.ts";
import { grouped } from "../../../util/text.ts";
import type { Draft } from "../record.ts";

/** By a batch's entry. It is asked only where a branch has one, as it counts the whole of that branch. */
export type Batches = (id: string) => BatchAccount | undefined;

export function batchDrafts({ id, data }: JsonObject, batches: Batches): Draft[] {
  const batch = batches(String(id));
  if (!batch) return [];
  const title = describeBatch(batch);
  const price = batch.rebilledTokens === undefined ? [] : [`Billed again: ${grouped(batch.rebilledTokens)} tokens`];
  const notes = dataOf(ENTRY.fold, data).results?.map(({ note }) => note) ?? [];
  return [
    {
      kind: "fold",
      title,
      sections: [{ title: "", format: "text", text: [title, ...price, "", ...notes].join("\n") }],
    },
  ];
}

/** The entries that these batches have folded, and that are folded still. */
export function foldedIn(entries: readonly JsonObject[], batches: Batches): string[] {
  const own = entries.filter(({ type, customType }) => type === "custom" && customType === ENTRY.fold);
  const results = own.flatMap(({ id }) => batches(String(id))?.results ?? []);
  return results.flatMap(({ id, note }) => (note === undefined ? [] : id));
}
