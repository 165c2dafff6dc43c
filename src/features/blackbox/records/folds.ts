import { dataOf, ENTRY } from "../../../policy/entries.ts";
import { totalChars } from "../../../store/summaries.ts";
import type { JsonObject } from "../../../util/json.ts";
import { grouped, plural } from "../../../util/text.ts";
import type { Draft } from "../record.ts";

const CAUSES = {
  saving: "it repays the cache",
  expired: "the cache had expired",
  model: "the model changed",
  tools: "the tools or the prompt changed",
  compaction: "the conversation was compacted",
  window: "the window was filling",
};

export function batchDraft(data: unknown): Draft {
  const { results = [], cause = "saving", rebilledChars = 0 } = dataOf(ENTRY.fold, data);
  const title = `Folded ${plural(results.length, "result")} (−${grouped(totalChars(results))} chars), as ${CAUSES[cause]}`;
  const lines = [title, `Billed again: ${grouped(rebilledChars)} chars`, "", ...results.map(({ note }) => note)];
  return { kind: "fold", title, sections: [{ title: "", format: "text", text: lines.join("\n") }] };
}

/** The entries that any batch has folded. */
export function foldedIn(entries: readonly JsonObject[]): Set<unknown> {
  const batches = entries.filter(({ type, customType }) => type === "custom" && customType === ENTRY.fold);
  return new Set(batches.flatMap(({ data }) => dataOf(ENTRY.fold, data).results?.map(({ id }) => id) ?? []));
}
