import { CHOICE, type Change, dataOf, ENTRY } from "../../../policy/entries.ts";
import { STATE_WORDS } from "../../../policy/toolset.ts";
import type { JsonObject } from "../../../util/json.ts";
import { stringIn } from "../../../util/json.ts";
import { fieldsOf } from "../../../util/shape.ts";
import { capitalised, listed } from "../../../util/text.ts";
import type { Draft } from "../record.ts";
import { timeOf } from "./fields.ts";
import type { Owners } from "./owners.ts";

/** Another extension's command leaves no closing entry. Its entries follow each other faster than a person types. */
const SAME_COMMAND_MS = 250;

/** One thing that a command did: a few words for the title, a line for the detail, and what it concerns. */
interface Effect {
  readonly brief?: string;
  readonly line: string;
  readonly ids?: readonly string[];
  readonly tools?: readonly string[];
}

/** One draft a command, by the index of its last entry. */
export function toolsetDrafts(entries: readonly JsonObject[], owners: Owners): Map<number, Draft> {
  const drafts = new Map<number, Draft>();
  // Backwards, as only the entry that closes a commit tells which entries before it are ours.
  for (let last = entries.length - 1; last >= 0; ) {
    const entry = entries[last] ?? {};
    const isOurs = entry.type === "custom" && entry.customType === ENTRY.change;
    const first = isOurs ? startOfCommit(entries, last) : startOfBurst(entries, last, owners);
    if (isOurs) {
      const change = dataOf(ENTRY.change, entry.data);
      const written = entries.slice(first, last);
      const draft = change.inverse ? resultDraft(change, written) : commitDraft(change, written, owners);
      if (draft) drafts.set(last, draft);
    } else if (isProtocol(entry, owners)) {
      const effects = entries.slice(first, last + 1).flatMap((entry) => protocolEffects(entry, owners));
      if (effects.length > 0) drafts.set(last, draftOf("Another extension", effects));
    }
    last = first - 1;
  }
  return drafts;
}

function startOfCommit(entries: readonly JsonObject[], last: number): number {
  const count = dataOf(ENTRY.change, entries[last]?.data).entries ?? Infinity;
  let first = last;
  while (last - first < count && entries[first - 1]?.type === "custom") {
    if (entries[first - 1]?.customType === ENTRY.change) break;
    first--;
  }
  return first;
}

function startOfBurst(entries: readonly JsonObject[], last: number, owners: Owners): number {
  const seen = new Set<unknown>();
  for (let first = last; ; first--) {
    const [earlier = {}, entry = {}] = [entries[first - 1], entries[first]];
    if (!isProtocol(entry, owners) || !isProtocol(earlier, owners)) return first;
    seen.add(entry.customType);
    if (seen.has(earlier.customType) || (timeOf(entry) ?? 0) - (timeOf(earlier) ?? 0) > SAME_COMMAND_MS) return first;
  }
}

function isProtocol({ type, customType }: JsonObject, owners: Owners): boolean {
  if (type !== "custom") return false;
  return customType === ENTRY.mode || customType === ENTRY.focusLabel || !!owners.idOfKey(stringIn(customType));
}

/** A command that changed results and no tool. A batch has a record of its own already. */
function resultDraft({ command = "" }: Partial<Change>, written: readonly JsonObject[]): Draft | undefined {
  if (written.some(({ customType }) => customType === ENTRY.fold)) return undefined;
  return { ...draftOf(capitalised(command), []), kind: "fold" };
}

function commitDraft(change: Partial<Change>, written: readonly JsonObject[], owners: Owners): Draft {
  const moves = (change.moved ?? []).map(({ id, from, to }): Effect => {
    const name = nameOf(id, owners);
    return {
      brief: `${name} ${STATE_WORDS[to]}`,
      line: `${name}: ${STATE_WORDS[from]} → ${STATE_WORDS[to]}`,
      ids: [id],
    };
  });
  const loans = written.filter(({ customType }) => customType === ENTRY.loans).flatMap(loanEffects);
  const focus = written.filter(({ customType }) => customType === ENTRY.mode).map((mode) => focusEffect(mode, owners));
  const tools = (["added", "removed"] as const).flatMap((verb): Effect[] => {
    const names = change[verb] ?? [];
    const brief = moves.length + loans.length === 0 ? `${verb} ${listed(names)}` : undefined;
    return names.length === 0 ? [] : [{ brief, line: `Tools ${verb}: ${names.join(", ")}`, tools: names }];
  });
  const quietFocus = focus.map((effect) => ({ ...effect, brief: undefined }));
  const profiles = written
    .filter(({ customType }) => customType === ENTRY.profile)
    .slice(-1)
    .map(profileEffect);
  return draftOf(change.command || "Tools changed", [...profiles, ...quietFocus, ...moves, ...loans, ...tools]);
}

function profileEffect({ data }: JsonObject): Effect {
  const { name, cause } = dataOf(ENTRY.profile, data);
  const state = name === undefined ? "left" : cause === "edit" ? `${name} edited` : name;
  return { brief: `profile ${state}`, line: `Profile: ${state}` };
}

function loanEffects({ data }: JsonObject): Effect[] {
  const { granted = [], ended = [] } = dataOf(ENTRY.loans, data);
  return [
    ...granted.map(({ tool, reason = "", undeclared }) => ({
      brief: `${undeclared ? "allowed" : "lent"} ${tool}`,
      line: `${undeclared ? "Allowed calls of" : "Lent"} ${tool}${reason && `: ${reason}`}`,
      tools: [tool],
    })),
    ...ended.map((tool) => ({ brief: `returned ${tool}`, line: `Returned ${tool}`, tools: [tool] })),
  ];
}

function protocolEffects(entry: JsonObject, owners: Owners): Effect[] {
  if (entry.customType === ENTRY.mode) return [focusEffect(entry, owners)];
  const id = owners.idOfKey(stringIn(entry.customType));
  const { enabled } = fieldsOf(CHOICE, entry.data);
  if (id === undefined || (entry.data !== null && enabled === undefined)) return [];
  const state = entry.data === null ? "back to its default" : enabled ? "on" : "off";
  const name = nameOf(id, owners);
  return [{ brief: `${name} ${state}`, line: `${name}: ${state}`, ids: [id] }];
}

function focusEffect({ data }: JsonObject, owners: Owners): Effect {
  const { mode, allowlist: ids = [] } = dataOf(ENTRY.mode, data);
  if (mode !== "allowlist") return { brief: "focus off", line: "Focus off" };
  const names = ids.map((id) => nameOf(id, owners));
  return { brief: `focus on ${listed(names) || "nothing"}`, line: `Focus on ${names.join(", ") || "nothing"}`, ids };
}

function draftOf(cause: string, effects: readonly Effect[]): Draft {
  const briefs = effects.flatMap(({ brief }) => brief ?? []);
  const lines = effects.length > 0 ? effects.map(({ line }) => line) : ["No toolset or tool moved."];
  return {
    kind: "toolset",
    title: briefs.length > 0 ? `${cause} → ${listed(briefs)}` : cause,
    sections: [{ title: "", format: "text", text: [cause, "", ...lines].join("\n") }],
    tools: effects.flatMap(({ tools = [] }) => tools),
    toolsetIds: effects.flatMap(({ ids = [] }) => ids),
  };
}

/** An author's id is what users type. The ids that we derive read better as their labels. */
function nameOf(id: string, owners: Owners): string {
  return id.startsWith("tbox.") ? owners.named(id).label.replace(/^mcp__/, "") : id;
}
