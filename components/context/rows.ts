// The parts of a request as a tree: a tool opens into its results, and the prompt into its parts.
import type { SentResult } from "../../src/features/context/parts.ts";
import type { ContextReport } from "../../src/features/context/report.ts";
import { sum } from "../../src/util/lists.ts";
import { plural, shortPath } from "../../src/util/text.ts";

export interface Row {
  /** The same from one report to the next. */
  readonly key: string;
  readonly name: string;
  readonly tokens: number;
  readonly note?: string;
  readonly result?: SentResult;
  readonly children?: readonly Row[];
}

export interface PlacedRow extends Row {
  readonly depth: number;
  readonly isOpen: boolean;
}

export const RESULTS_ROW = "results";

const NAMES: Readonly<Record<string, string>> = {
  declarations: "Tool declarations",
  results: "Tool results",
  calls: "Tool calls",
  thinking: "Thinking",
  images: "Images",
  other: "Not in the session, such as text of other extensions",
  "messages:user": "Your messages",
  "messages:assistant": "The model's messages",
  "prompt:skills": "(their heading)",
  "prompt:skills_on_demand": "(the names of those on demand)",
};

export function rowsOf({ parts, results }: ContextReport, sent: readonly SentResult[]): Row[] {
  const byTool = Map.groupBy(sent, ({ tool }) => tool);
  const tools = results.map(({ tool, calls, tokens }) => ({
    key: `tool:${tool}`,
    name: tool,
    tokens,
    note: plural(calls, "call"),
    children: byTool.get(tool)?.map(resultRow),
  }));
  const rows = parts
    .filter(({ tokens }) => tokens > 0)
    .map(({ id, tokens }): Row => ({ key: id, name: nameOf(id), tokens, children: id === RESULTS_ROW ? tools : [] }));
  const { skills = [], prompt = [], rest = [] } = Object.groupBy(rows, ({ key }) => groupOf(key));
  const count = skills.filter(({ key }) => key.startsWith("skill:")).length;
  return [
    ...rest,
    ...subtotal("Prompt", [...prompt, ...subtotal("Skills", skills, count > 0 ? plural(count, "skill") : undefined)]),
  ];
}

/** The rows that show, each level by `rank` from the top. */
export function placed(
  rows: readonly Row[],
  isOpen: (row: Row) => boolean,
  rank: (row: Row) => number,
  depth = 0,
): PlacedRow[] {
  return rows
    .toSorted((a, b) => rank(b) - rank(a))
    .flatMap((row) => {
      const shown = isOpen(row) ? placed(row.children ?? [], isOpen, rank, depth + 1) : [];
      return [{ ...row, depth, isOpen: shown.length > 0 }, ...shown];
    });
}

function resultRow(result: SentResult): Row {
  const { id, tool, subject, tokens, fate } = result;
  return { key: `result:${id}`, name: subject || tool, tokens, note: fate, result };
}

function groupOf(id: string): "skills" | "prompt" | "rest" {
  if (id.startsWith("skill:") || id === "prompt:skills" || id === "prompt:skills_on_demand") return "skills";
  return /^(prompt|file):/.test(id) ? "prompt" : "rest";
}

function subtotal(name: string, children: readonly Row[], note?: string): Row[] {
  const tokens = sum(children.map((child) => child.tokens));
  return children.length > 0 ? [{ key: name, name, tokens, note, children }] : [];
}

function nameOf(id: string): string {
  const name = id.slice(id.indexOf(":") + 1);
  return NAMES[id] ?? (id.startsWith("file:") ? shortPath(name) : name);
}
