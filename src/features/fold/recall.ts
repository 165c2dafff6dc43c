import type { ToolResultMessage } from "@earendil-works/pi-ai";
import type { ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Static } from "typebox";
import { Type } from "typebox";
import { CHARS_PER_TOKEN } from "../../cost/estimate.ts";
import { LIMITS } from "../../policy/limits.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import { objectIn } from "../../util/json.ts";
import { grouped, isLongerThan, quoted } from "../../util/text.ts";
import type { Folder } from "./folder.ts";
import type { Stored } from "./journal.ts";
import { recallCall } from "./notes.ts";
import { PAGE_BYTES, textIn, WHOLE_BYTES, withinBytes } from "./sizes.ts";

const PARAMETERS = Type.Object({
  id: Type.String(),
  offset: Type.Optional(Type.Integer()),
  query: Type.Optional(Type.String()),
});
const MOST_MATCHES = 40;
/** Of a long line, so much is shown on each side of a match. */
const AROUND_CHARS = 150;
const FEWEST_PAGE_BYTES = 4_000;

export function recallTool(folder: Folder): ToolDefinition<typeof PARAMETERS, object> {
  return {
    name: RECALL_TOOL,
    label: "Recall",
    description: "Brings back a folded tool result. For a long one, offset pages by characters and query finds text.",
    parameters: PARAMETERS,
    exposure: "model-only",
    annotations: { readOnlyHint: true },
    prepareArguments(raw) {
      const given = Object.entries(objectIn(raw)).filter(([, value]) => value !== null && value !== "");
      return Object.fromEntries(given) as Static<typeof PARAMETERS>;
    },
    async execute(_callId, { id, offset = 0, query }, _signal, _onUpdate, ctx) {
      const { byId, results } = folder.journal(ctx);
      const stored = byId.get(id.trim()) ?? results.get(id.trim())?.at(-1);
      if (!stored)
        throw new Error(
          `No result of this conversation has the id ${quoted(id)}. Copy the id from the note that stands in its place.`,
        );
      const content = shownContent(stored, folder, ctx);
      const [text, details] = [textIn(content), { id: stored.id, tool: stored.ran[0].tool }];
      if (offset < 0 || offset > text.length)
        throw new Error(`offset must be from 0 to ${text.length}, the length of that result.`);
      if (query !== undefined) return { content: [{ type: "text", text: search(text, query, offset) }], details };

      // Copies, or an extension that edits the old result in a request would edit the new one with it.
      const window = folder.model(ctx)?.contextWindow || Infinity;
      const room = Math.max(FEWEST_PAGE_BYTES, Math.floor((window * CHARS_PER_TOKEN) / 4));
      if (offset === 0 && Buffer.byteLength(text) <= Math.min(WHOLE_BYTES, room))
        return { content: structuredClone(content), details };
      const page = withinBytes(text.slice(offset), Math.min(PAGE_BYTES - 200, room));
      const end = offset + page.length;
      const next =
        end < text.length ? ` ${recallCall(stored.id, end)} goes on.` : ` That ends ${recallCall(stored.id)}.`;
      const footer = `[Characters ${offset} to ${end} of ${text.length}.${next}]`;
      const images = offset === 0 ? structuredClone(content.filter(({ type }) => type === "image")) : [];
      return { content: [{ type: "text", text: `${page.toWellFormed()}\n${footer}` }, ...images], details };
    },
  };
}

/** What a request would hold of a result, had we not folded it. */
function shownContent(stored: Stored, folder: Folder, ctx: ExtensionContext): ToolResultMessage["content"] {
  const seen = folder.witness.review(folder.journal(ctx)).get(stored);
  // Reading the journal again brings in what the review has found.
  const { alteration } = folder.journal(ctx).byId.get(stored.id) ?? stored;
  if (!alteration) return stored.replacement ?? stored.message.content;
  if (seen && alteration === "seen") return seen.content;
  throw new Error("Another extension keeps that result, or part of it, from you. Run the tool again if you need it.");
}

/** The lines that hold the query, in any letter case, each after its offset. */
function search(text: string, query: string, from: number): string {
  if (isLongerThan(query, LIMITS.queryChars))
    throw new Error(`A query holds at most ${grouped(LIMITS.queryChars)} characters. Shorten it.`);
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  pattern.lastIndex = from;
  const lines: string[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (lines.length === MOST_MATCHES)
      return [...lines, `[There are more. Search again with the offset ${match.index}.]`].join("\n");
    const before =
      text
        .slice(Math.max(0, match.index - AROUND_CHARS), match.index)
        .split("\n")
        .at(-1) ?? "";
    const [after = ""] = text.slice(pattern.lastIndex, pattern.lastIndex + AROUND_CHARS).split("\n");
    lines.push(`${match.index - before.length}: ${before}${match[0].slice(0, AROUND_CHARS)}${after}`.toWellFormed());
    pattern.lastIndex += after.length;
  }
  return lines.length > 0 ? lines.join("\n") : `That result does not hold ${quoted(query)}.`;
}
