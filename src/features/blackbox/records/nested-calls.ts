import { nestedCallsIn } from "../../../policy/calls.ts";
import { type JsonObject, objectIn, stringIn } from "../../../util/json.ts";
import { oneLine } from "../../../util/text.ts";
import type { NestedCall, Section } from "../record.ts";
import { duration } from "../wording.ts";
import { numberIn } from "./fields.ts";
import { subjectOf, withoutEcho } from "./payloads.ts";
import { titleOf } from "./safe-texts.ts";

const STATUS_WORDS = new Map(Object.entries({ ok: "completed", error: "failed", cancelled: "cancelled" }));

/** The calls that a tool, such as a codemode script, made in turn. */
export function nestedCallsOf(result: JsonObject): { calls: NestedCall[]; section: Section } | undefined {
  const { complete } = objectIn(result.nestedCalls);
  const stored = nestedCallsIn(result);
  if (stored.length === 0) return undefined;

  const lines = stored.map(lineOf);
  if (complete === false) lines.push("This list may be incomplete.");
  return { calls: stored.map(callOf), section: { title: "Calls", format: "calls", text: lines.join("\n") } };
}

function callOf({ name, status, durationMs }: JsonObject): NestedCall {
  return {
    tool: titleOf(stringIn(name)) || "unknown tool",
    status: STATUS_WORDS.get(stringIn(status)) ?? "unfinished",
    durationMs: numberIn(durationMs),
  };
}

function lineOf(stored: JsonObject): string {
  const { tool, status, durationMs } = callOf(stored);
  const subject = oneLine(`${tool} ${subjectOf(tool, objectIn(stored.arguments), Infinity)}`);
  const error = oneLine(withoutEcho(stringIn(stored.error)));
  return `${status.padEnd(10)} ${duration(durationMs).padStart(7)}  ${subject}${error && `: ${error}`}`;
}
