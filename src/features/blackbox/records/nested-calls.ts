import { nestedCallsIn } from "../../../policy/calls.ts";
import { LIMITS } from "../../../policy/limits.ts";
import { type JsonObject, objectIn } from "../../../util/json.ts";
import type { NestedCall, Section } from "../record.ts";
import { duration } from "../wording.ts";
import { titleOf } from "./excerpt.ts";
import { numberIn, stringIn } from "./fields.ts";
import { subjectOf, withoutEcho } from "./payloads.ts";

const STATUS_WORDS = new Map(Object.entries({ ok: "completed", error: "failed", cancelled: "cancelled" }));

/** The calls that a tool, such as a codemode script, made in turn. */
export function nestedCallsOf(result: JsonObject): { calls: NestedCall[]; section: Section } | undefined {
  const { complete } = objectIn(result.nestedCalls);
  const recorded = nestedCallsIn(result);
  const stored = recorded.slice(0, LIMITS.nestedCalls);
  if (stored.length === 0) return undefined;

  const lines = stored.map(lineOf);
  if (complete === false || stored.length < recorded.length) lines.push("This list may be incomplete.");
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
  const subject = titleOf(`${tool} ${subjectOf(tool, objectIn(stored.arguments))}`);
  const error = titleOf(withoutEcho(stringIn(stored.error)));
  return `${status.padEnd(10)} ${duration(durationMs).padStart(7)}  ${subject}${error && `: ${error}`}`;
}
