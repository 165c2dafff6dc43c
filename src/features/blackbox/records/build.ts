import type { Catalog } from "../../../policy/catalog.ts";
import { ENTRY } from "../../../policy/entries.ts";
import { itemsIn, type JsonObject, objectIn, stringIn } from "../../../util/json.ts";
import { oneLine } from "../../../util/text.ts";
import type { BlackboxRecord, Draft } from "../record.ts";
import { timeOf, visibleText } from "./fields.ts";
import { type Batches, batchDrafts, foldedIn } from "./folds.ts";
import { MARKER, noteIn } from "./marker.ts";
import { assistantDrafts, modelDraft, promptDraft, proseDraft } from "./messages.ts";
import { Owners } from "./owners.ts";
import { safeSection, titleOf } from "./safe-texts.ts";
import { userShellDraft } from "./shell-runs.ts";
import { toolDraft } from "./tool-results.ts";
import { toolsetDrafts } from "./toolset-changes.ts";

const NO_BATCHES: Batches = () => undefined;
const SLICE_ENTRIES = 200;
/** Every character is read to make it safe, so large results end a slice early. */
const SLICE_CHARS = 500_000;

/** The records of a branch, oldest first. Entries may have any shape: what does not fit is passed over. */
export function buildRecords(
  branch: readonly unknown[],
  catalog: Catalog,
  batches: Batches = NO_BATCHES,
): BlackboxRecord[] {
  return [...readBackwards(branch, catalog, batches)].flat().reverse();
}

/** The same, newest first and a slice at a time, so that a view can draw before a long branch is read. */
export function* readBackwards(
  branch: readonly unknown[],
  catalog: Catalog,
  batches: Batches = NO_BATCHES,
): Generator<BlackboxRecord[], void> {
  const owners = new Owners(catalog);
  const folded = new Set<unknown>();
  const roleAt = (at: number): unknown => objectIn(objectIn(branch[at]).message).role;
  /** The prompt that a slice starts under, whose record the slices that it spans share. */
  let opening: { at: number; record: BlackboxRecord | undefined } = { at: branch.length, record: undefined };

  for (let to = branch.length, from = to; to > 0; to = from) {
    for (let chars = 0; from > 0 && to - from < SLICE_ENTRIES && chars < SLICE_CHARS; ) {
      const { content, output } = objectIn(objectIn(branch[--from]).message);
      chars += visibleText(content ?? output).length;
    }
    // Nothing is cut between a call and its result, or within a command's entries.
    while (from > 0 && roleAt(from) !== "user" && roleAt(from) !== "assistant") from--;
    const later = opening;
    if (opening.at >= from) {
      let at = from - 1;
      while (at >= 0 && roleAt(at) !== "user") at--;
      const entry = objectIn(branch[at]);
      opening = {
        at,
        record: at < 0 ? undefined : finished(promptDraft(objectIn(entry.message)), entry, owners, false, undefined),
      };
    }

    const entries = branch.slice(from, to).map(objectIn);
    for (const id of foldedIn(entries, batches)) folded.add(id);
    const [changes, calls] = [toolsetDrafts(entries, owners), new Map<unknown, JsonObject>()];
    let prompt = opening.record;
    const records = entries.flatMap((entry, index) => {
      const change = changes.get(index);
      return (change ? [change] : draftsOf(entry, calls, batches)).map((draft) => {
        if (draft.kind !== "prompt") return finished(draft, entry, owners, folded.has(entry.id), prompt);
        prompt = (later.at === from + index && later.record) || finished(draft, entry, owners, false, undefined);
        return prompt;
      });
    });
    yield records.reverse();
  }
}

function draftsOf(entry: JsonObject, calls: Map<unknown, JsonObject>, batches: Batches): Draft[] {
  switch (entry.type) {
    case "message":
      return messageDrafts(objectIn(entry.message), calls);
    case "model_change":
      return [modelDraft(entry)];
    case "compaction":
      return [proseDraft("compaction", stringIn(entry.summary), "Compacted: ")];
    case "branch_summary":
      return [proseDraft("branch", stringIn(entry.summary), "Left a branch: ")];
    case "custom": {
      if (entry.customType === ENTRY.fold) return batchDrafts(entry, batches);
      const note = entry.customType === MARKER ? noteIn(entry.data) : undefined;
      return note === undefined ? [] : [proseDraft("decision", note)];
    }
    default:
      return [];
  }
}

/** `calls` holds the calls that await a result, by id: parallel results arrive in any order. */
function messageDrafts(message: JsonObject, calls: Map<unknown, JsonObject>): Draft[] {
  switch (message.role) {
    case "user":
      return [promptDraft(message)];
    case "assistant":
      for (const block of itemsIn(message.content).map(objectIn)) {
        if (block.type === "toolCall") calls.set(block.id, block);
      }
      return assistantDrafts(message);
    case "toolResult": {
      const call = calls.get(message.toolCallId);
      calls.delete(message.toolCallId);
      return [toolDraft(message, call ?? {})];
    }
    case "bashExecution":
      return [userShellDraft(message)];
    default:
      return [];
  }
}

function finished(
  draft: Draft,
  entry: JsonObject,
  owners: Owners,
  isFolded: boolean,
  prompt: BlackboxRecord | undefined,
): BlackboxRecord {
  const { kind, status, exitCode, durationMs, tool, path, calls, tools = [], toolsetIds = [] } = draft;
  return {
    id: oneLine(stringIn(entry.id)),
    time: timeOf(entry),
    kind,
    title: titleOf(draft.title) || "(empty)",
    sections: draft.sections.map(safeSection),
    chars: draft.chars ?? draft.sections.reduce((chars, { text }) => chars + text.length, 0),
    prompt,
    diff: draft.diff,
    status,
    exitCode,
    folded: isFolded || undefined,
    durationMs,
    tool,
    path,
    calls,
    tools,
    toolsets: owners.toolsetsOf(tools, toolsetIds),
  };
}
