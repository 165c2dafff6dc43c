import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { Json } from "./model/request.ts";

/** Names the file through which fixtures inside Pi tell the test what happened. */
export const JOURNAL_VARIABLE = "TBOX_TEST_JOURNAL";

/** Inside Pi or an MCP server: notes something for `sandbox.journal(kind)`. */
export function record(kind: string, data: unknown, file = process.env[JOURNAL_VARIABLE]): void {
  if (file) appendFileSync(file, `${JSON.stringify({ kind, data })}\n`);
}

/** What was recorded under `kind`, oldest first. */
export function readJournal(file: string, kind: string): Json[] {
  if (!existsSync(file)) return [];
  return parseJsonLines(readFileSync(file, "utf8")).flatMap((line) => (line.kind === kind ? [line.data] : []));
}

/** The values on the finished lines of `text`. */
export function parseJsonLines(text: string): Json[] {
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}
