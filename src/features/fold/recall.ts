// The tool with which the model gets back what was folded, cut or summarised.
import type { ToolResultMessage } from "@earendil-works/pi-ai";
import type { ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Static, Type } from "typebox";
import type { Model } from "../../cost/wire.ts";
import type { Result, Results } from "../../history/results.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import { objectIn } from "../../util/json.ts";
import { quoted } from "../../util/text.ts";
import { recallCall, titleOf } from "./notes.ts";
import { MOST_MATCHES, matchesIn, patternOf } from "./search.ts";
import { sizesFor, textIn, withinBytes } from "./sizes.ts";

type Content = ToolResultMessage["content"];

/** The branch's results as a request may show them. */
export interface Shelf {
  readonly results: Results;
  readonly model: Model | undefined;
  /** Undefined for one that another extension keeps from the model. */
  readonly contentOf: (result: Result) => Content | undefined;
}

const PARAMETERS = Type.Partial(Type.Object({ id: Type.String(), offset: Type.Integer(), query: Type.String() }));
export const RECALL_DECLARATION = {
  name: RECALL_TOOL,
  description:
    "Brings back a folded tool result by id; offset pages it by characters. query finds text in it, or with no id in all earlier results.",
  parameters: PARAMETERS,
};

/** So that one result with many matches does not hide the others. */
const MOST_MATCHES_EACH = 5;
const FOOTER_BYTES = 200;

export function recallTool(shelfOf: (ctx: ExtensionContext) => Shelf): ToolDefinition<typeof PARAMETERS, object> {
  return {
    ...RECALL_DECLARATION,
    label: "Recall",
    exposure: "model-only",
    annotations: { readOnlyHint: true },
    prepareArguments(raw) {
      const given = Object.entries(objectIn(raw)).filter(([, value]) => value !== null && value !== "");
      return Object.fromEntries(given) as Static<typeof PARAMETERS>;
    },
    async execute(_callId, { id, offset = 0, query }, _signal, _onUpdate, ctx) {
      const shelf = shelfOf(ctx);
      if (id === undefined) {
        if (query === undefined) throw new Error("Give the id from a note, or a query to search all earlier results.");
        return { content: said(searchAll(shelf, query)), details: { query } };
      }
      const { result, content } = take(shelf, id.trim());
      const text = textIn(content);
      const details = { id: result.id, tool: result.ran[0].tool };
      if (offset < 0 || offset > text.length)
        throw new Error(`offset must be from 0 to ${text.length}, the length of that result.`);
      if (query !== undefined) return { content: said(searchOne(text, query, offset)), details };
      // A copy, or an extension that edits the old result in a request would edit the new one with it.
      return { content: structuredClone(pageOf(result, content, offset, shelf.model)), details };
    },
  };
}

function take({ results, contentOf }: Shelf, id: string): { result: Result; content: Content } {
  const result = results.byId.get(id) ?? results.byCallId.get(id)?.at(-1);
  if (!result)
    throw new Error(
      `No result of this conversation has the id ${quoted(id)}. Copy the id from the note that stands in its place.`,
    );
  const content = contentOf(result);
  if (!content)
    throw new Error("Another extension keeps that result, or part of it, from you. Run the tool again if you need it.");
  return { result, content };
}

function pageOf({ id }: Result, content: Content, offset: number, model: Model | undefined): Content {
  const { wholeBytes, pageBytes } = sizesFor(model);
  const text = textIn(content);
  if (offset === 0 && Buffer.byteLength(text) <= wholeBytes) return content;
  const page = withinBytes(text.slice(offset), pageBytes - FOOTER_BYTES);
  const end = offset + page.length;
  const next = end < text.length ? `${recallCall(id, end)} goes on.` : `That ends ${recallCall(id)}.`;
  const images = offset === 0 ? content.filter(({ type }) => type === "image") : [];
  return [...said(`${page.toWellFormed()}\n[Characters ${offset} to ${end} of ${text.length}. ${next}]`), ...images];
}

function searchOne(text: string, query: string, from: number): string {
  const matches = [...matchesIn(text, patternOf(query), from).take(MOST_MATCHES + 1)];
  const lines = matches.map(({ line, offset }, at) =>
    at < MOST_MATCHES ? line : `[There are more. Search again with the offset ${offset}.]`,
  );
  return lines.join("\n") || `That result does not hold ${quoted(query)}.`;
}

/** Newest first. What a recall gave is found where it came from. */
function searchAll({ results, contentOf }: Shelf, query: string): string {
  const pattern = patternOf(query);
  const lines: string[] = [];
  for (const result of results.all.toReversed()) {
    const content = result.detour === "recall" ? undefined : contentOf(result);
    const matches = content ? [...matchesIn(textIn(content), pattern).take(MOST_MATCHES_EACH)] : [];
    if (matches.length === 0) continue;
    if (lines.length >= MOST_MATCHES)
      return [...lines, "[Older results match too. Search for something more exact.]"].join("\n");
    lines.push(`${titleOf(result)}: ${recallCall(result.id)}`, ...matches.map(({ line }) => `  ${line}`));
  }
  return lines.join("\n") || `No earlier result holds ${quoted(query)}.`;
}

function said(text: string): Content {
  return [{ type: "text", text }];
}
