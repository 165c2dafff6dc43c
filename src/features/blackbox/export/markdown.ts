import { plural } from "../../../util/text.ts";
import { excerpts } from "../excerpt.ts";
import { parseQuery } from "../query.ts";
import type { BlackboxRecord, Section } from "../record.ts";
import { isoTime, outcomeOf } from "../wording.ts";

export interface Selection {
  /** Oldest first. */
  readonly records: readonly BlackboxRecord[];
  readonly query: string;
}

export const SECRETS_WARNING =
  "Prompts, assistant text, file reads and command output can contain secrets. Nothing is redacted: review the file before you share it.";

const FENCE_LANGUAGES: Partial<Record<Section["format"], string>> = {
  shell: "bash",
  json: "json",
  javascript: "javascript",
  markdown: "markdown",
};

/** The document, a record at a time. All that comes from the session stands in code spans and blocks, so it stays text. */
export function* exportDocument({ records, query }: Selection, session: string, now: number): Generator<string> {
  const facts = [
    `Session: ${codeSpan(session)}`,
    `Exported: ${isoTime(now)}`,
    ...(query === "" ? [] : [`Query: ${codeSpan(query)}`]),
    `${plural(records.length, "record")} of the active branch, oldest first`,
  ];
  yield `# Blackbox export\n\n${facts.map((fact) => `- ${fact}\n`).join("")}\n> ${SECRETS_WARNING}\n`;
  const { words } = parseQuery(query);
  for (const record of records) {
    const about = [isoTime(record.time), ...outcomeOf(record), record.id && `entry ${codeSpan(record.id)}`];
    const heading = `## ${record.kind}: ${codeSpan(record.title)}`;
    const blocks = excerpts(record.sections, words).flatMap(blocksOf);
    yield `\n${[heading, about.filter(Boolean).join(" · "), ...blocks].join("\n\n")}\n`;
  }
}

function blocksOf({ title, format, text }: Section): string[] {
  const fence = backticksAround(text, 3);
  return [
    // A read's section is titled with its path, which the heading already gives.
    ...(title === "" || format === "file" ? [] : [`### ${title}`]),
    `${fence}${FENCE_LANGUAGES[format] ?? "text"}\n${text}\n${fence}`,
  ];
}

function codeSpan(text: string): string {
  const ticks = backticksAround(text, 1);
  return ticks.length === 1 ? `\`${text}\`` : `${ticks} ${text} ${ticks}`;
}

/** More of them than the text has in a row. */
function backticksAround(text: string, fewest: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));
}
