import { matching } from "../../policy/names.ts";
import { withoutServer } from "../../policy/tool.ts";
import { matchesPattern } from "../../util/pattern.ts";
import { type BlackboxRecord, hasFailed, isKind, type Kind } from "./record.ts";

export interface Query {
  readonly words: readonly string[];
  readonly kind?: Kind;
  readonly failed?: boolean;
  readonly tool?: string;
  readonly toolset?: string;
}

/** The last filter of each sort wins. A token that is no filter is a search word. */
export function parseQuery(text: string): Query {
  const words = new Set<string>();
  const filters: { -readonly [Key in Exclude<keyof Query, "words">]?: Query[Key] } = {};
  for (const token of text.match(/\S+/g) ?? []) {
    const [, key, value = ""] = /^(\w+):(.+)$/.exec(token.toLowerCase()) ?? [];
    if ((key === "kind" || key === "type") && isKind(value)) filters.kind = value;
    else if (key === "status" && value === "failed") filters.failed = true;
    else if (key === "tool") filters.tool = value;
    else if (key === "toolset") filters.toolset = value.replace(/^\+/, "");
    else words.add(token);
  }
  return { ...filters, words: [...words] };
}

/** A case-blind RegExp searches the texts in place, where `includes` would need a lower-case copy of them all. */
export function wordPattern(...words: string[]): RegExp {
  return new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "i");
}

export function filterRecords(records: readonly BlackboxRecord[], query: Query): BlackboxRecord[] {
  return records.filter(matcherOf(query));
}

export function matcherOf(query: Query): (record: BlackboxRecord) => boolean {
  const { kind, failed, tool, toolset } = query;
  const patterns = query.words.map((word) => wordPattern(word));
  const isTool = remembered((name: string) =>
    [name, withoutServer(name)].some((spelling) => matchesPattern(tool ?? "", spelling.toLowerCase())),
  );
  const isToolset = remembered(
    (named: BlackboxRecord["toolsets"][number]) => matching([named], toolset ?? "").length > 0,
  );
  return (record) =>
    (kind === undefined || record.kind === kind) &&
    (!failed || hasFailed(record)) &&
    (tool === undefined || record.tools.some(isTool)) &&
    (toolset === undefined || record.toolsets.some(isToolset)) &&
    patterns.every((pattern) => mentions(record, pattern));
}

function mentions({ title, id, path = "", sections }: BlackboxRecord, pattern: RegExp): boolean {
  return (
    pattern.test(title) || sections.some(({ text }) => pattern.test(text)) || pattern.test(id) || pattern.test(path)
  );
}

function remembered<Key>(test: (key: Key) => boolean): (key: Key) => boolean {
  const answers = new Map<Key, boolean>();
  return (key) => {
    const answer = answers.get(key) ?? test(key);
    answers.set(key, answer);
    return answer;
  };
}
