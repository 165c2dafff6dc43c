import { LIMITS } from "../../policy/limits.ts";
import { excerpts } from "./excerpt.ts";
import { matchingLine } from "./match.ts";
import { filterRecords, parseQuery } from "./query.ts";
import { type BlackboxRecord, isNew } from "./record.ts";
import { isoTime } from "./wording.ts";

const LATEST = 30;

export interface Report {
  /** Its id. */
  readonly session: string;
  /** Nobody has sent a prompt in it yet. */
  readonly isNew: boolean;
  readonly query: string;
  readonly total: number;
  readonly matches: number;
  /** The latest matches, oldest first. */
  readonly records: readonly BlackboxRecord[];
}

export function latestMatches(all: readonly BlackboxRecord[], query: string, session: string): Report {
  const matches = filterRecords(all, parseQuery(query));
  return {
    session,
    isNew: isNew(all),
    query,
    total: all.length,
    matches: matches.length,
    records: matches.slice(-LATEST),
  };
}

/** The fields are named one by one, as scripts rely on them. */
export function reportJson(report: Report): object {
  const { words } = parseQuery(report.query);
  const records = report.records.map((record) => ({
    id: record.id,
    time: isoTime(record.time),
    kind: record.kind,
    title: record.title,
    status: record.status,
    exitCode: record.exitCode,
    durationMs: record.durationMs,
    tool: record.tool,
    folded: record.folded,
    path: record.path,
    chars: record.chars,
    prompt: record.prompt?.id,
    calls: record.calls?.toSpliced(LIMITS.nestedCalls / 2, record.calls.length - LIMITS.nestedCalls),
    toolsets: record.toolsets.map(({ id }) => id),
    match: matchingLine(record, words),
    sections: excerpts(record.sections, words).map(({ title, text, truncated }) => ({ title, text, truncated })),
  }));
  return { ...report, records };
}
