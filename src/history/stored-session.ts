// The lines of a session file as the entries of a tree, whatever version wrote them and whatever has happened to them.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { ENTRY } from "../policy/entries.ts";
import { type JsonObject, objectIn, stringIn } from "../util/json.ts";
import { excerpt } from "../util/text.ts";
import { abridged } from "./abridge.ts";

export interface Header {
  readonly id: string;
  /** The folder that Pi ran in. */
  readonly project: string;
  readonly startedAt: number;
  /** The file of the session that it was forked from. */
  readonly parent: string | undefined;
}

/** What is wrong with a session, or odd about it. */
export type Flaw = "line" | "link" | "no-usage" | "counted-twice" | "undivided" | `unknown:${string}`;

const ROLES = ["system", "user", "assistant", "toolResult", "bashExecution", "custom"];
const BILLED_TYPES = ["compaction", "branch_summary", "context_edit", "usage"];
const IDLE_TYPES = ["model_change", "thinking_level_change", "label", "session_info"];
const LONGEST_KIND = 40;

export function headerIn(line: JsonObject): Header | undefined {
  if (line.type !== "session") return undefined;
  return {
    id: stringIn(line.id),
    project: stringIn(line.cwd),
    startedAt: Date.parse(stringIn(line.timestamp)) || 0,
    parent: stringIn(line.parentSession ?? line.branchedFrom) || undefined,
  };
}

export class StoredSession {
  header: Header | undefined;
  /** In the order in which they were written. Each has an id, a time, and a parent that comes before it or none. */
  readonly entries: SessionEntry[] = [];
  readonly flaws = new Map<Flaw, number>();
  readonly #byId = new Map<string, SessionEntry>();
  readonly #keepsText: boolean;

  /** Unless it `keepsText`, its entries hold only what the bill depends on. */
  constructor(keepsText = false) {
    this.#keepsText = keepsText;
  }

  notice(flaw: Flaw): void {
    this.flaws.set(flaw, (this.flaws.get(flaw) ?? 0) + 1);
  }

  add(line: JsonObject): void {
    if (line.type === "session") this.header ??= headerIn(line);
    // Some builds of Pi keep a session's title in a line of its own, which is no part of the tree.
    else if (line.type !== "title") this.#addEntry(line);
  }

  /** From the root to this entry, or else to the newest. */
  branch(leaf?: string): SessionEntry[] {
    const branch: SessionEntry[] = [];
    let entry = this.#byId.get(leaf ?? "") ?? this.entries.at(-1);
    for (; entry; entry = this.#byId.get(entry.parentId ?? "")) branch.push(entry);
    return branch.reverse();
  }

  /** The entries that nothing follows, oldest first. */
  leaves(): SessionEntry[] {
    const parents = new Set(this.entries.map(({ parentId }) => parentId));
    return this.entries.filter(({ id }) => !parents.has(id));
  }

  #addEntry(line: JsonObject): void {
    const previous = this.entries.at(-1);
    // Version 1 has no ids, and each of its entries follows the one before.
    const isNamed = typeof line.id === "string" && line.id !== "" && !this.#byId.has(line.id);
    const hasParent = line.parentId === null || this.#byId.has(stringIn(line.parentId));
    if (!hasParent && line.parentId !== undefined) this.notice("link");
    const entry = {
      ...(this.#keepsText ? line : this.#billable(line)),
      id: isNamed ? line.id : `line-${this.entries.length + 1}`,
      parentId: hasParent ? line.parentId : (previous?.id ?? null),
      timestamp: timeOf(line) ?? previous?.timestamp ?? new Date(this.header?.startedAt ?? 0).toISOString(),
    } as SessionEntry;
    this.entries.push(entry);
    this.#byId.set(entry.id, entry);
  }

  #billable(line: JsonObject): JsonObject {
    const { type, customType, firstKeptEntryIndex } = line;
    if (type === "message") {
      const message = objectIn(line.message);
      const role = message.role === "hookMessage" ? "custom" : stringIn(message.role);
      return ROLES.includes(role)
        ? { type, message: abridged(role === message.role ? message : { ...message, role }) }
        : this.#unknown(role);
    }
    if (type === "custom_message") return abridged(line);
    if (type === "custom") {
      const isOurs = stringIn(customType).startsWith("tbox-") && customType !== ENTRY.output;
      return { type, customType, data: isOurs ? line.data : undefined };
    }
    if (IDLE_TYPES.includes(stringIn(type))) return { type };
    if (!BILLED_TYPES.includes(stringIn(type))) return this.#unknown(stringIn(type));
    // Version 1 counts lines, the header among them.
    const firstKeptEntryId =
      typeof firstKeptEntryIndex === "number" ? this.entries[firstKeptEntryIndex - 1]?.id : line.firstKeptEntryId;
    return { ...line, firstKeptEntryId, summary: stringIn(line.summary), details: undefined, systemMessage: undefined };
  }

  /** It keeps its place, as other entries follow it. */
  #unknown(kind: string): JsonObject {
    this.notice(`unknown:${excerpt(kind, LONGEST_KIND)}`);
    return { type: "custom" };
  }
}

function timeOf({ timestamp, message }: JsonObject): string | undefined {
  if (typeof timestamp === "string" && !Number.isNaN(Date.parse(timestamp))) return timestamp;
  const time = new Date(Number(typeof timestamp === "number" ? timestamp : objectIn(message).timestamp));
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}
