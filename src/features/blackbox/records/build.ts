import type { Catalog } from "../../../policy/catalog.ts";
import { ENTRY } from "../../../policy/entries.ts";
import { itemsIn, type JsonObject, objectIn } from "../../../util/json.ts";
import { oneLine } from "../../../util/text.ts";
import type { BlackboxRecord, Draft } from "../record.ts";
import { excerpts, titleOf } from "./excerpt.ts";
import { stringIn, timeOf } from "./fields.ts";
import { batchDraft, foldedIn } from "./folds.ts";
import { MARKER, noteIn } from "./marker.ts";
import { assistantDrafts, modelDraft, promptDraft, proseDraft } from "./messages.ts";
import { Owners } from "./owners.ts";
import { userShellDraft } from "./shell-runs.ts";
import { toolDraft } from "./tool-results.ts";
import { toolsetDrafts } from "./toolset-changes.ts";

/** The records of a branch, oldest first. Entries may have any shape: what does not fit is passed over. */
export function buildRecords(branch: readonly unknown[], catalog: Catalog): BlackboxRecord[] {
  const entries = branch.map(objectIn);
  const owners = new Owners(catalog);
  const changes = toolsetDrafts(entries, owners);
  const calls = new Map<unknown, JsonObject>();
  const folded = foldedIn(entries);
  return entries.flatMap((entry, index) => {
    const change = changes.get(index);
    return (change ? [change] : draftsOf(entry, calls)).map((draft) =>
      finished(draft, entry, owners, folded.has(entry.id)),
    );
  });
}

function draftsOf(entry: JsonObject, calls: Map<unknown, JsonObject>): Draft[] {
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
      if (entry.customType === ENTRY.fold) return [batchDraft(entry.data)];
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

function finished(draft: Draft, entry: JsonObject, owners: Owners, isFolded: boolean): BlackboxRecord {
  const { kind, status, exitCode, durationMs, tool, path, calls, tools = [], toolsetIds = [] } = draft;
  return {
    id: oneLine(stringIn(entry.id)),
    time: timeOf(entry),
    kind,
    title: titleOf(draft.title) || "(empty)",
    sections: excerpts(draft.sections),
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
