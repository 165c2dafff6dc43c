import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import type { Job } from "./jobs.ts";
import type { Outcome } from "./outcome.ts";

export const TEXT_OR_JOB = Type.Union([Type.String(), Type.Object({ job: Type.String() })]);

/** A script gets the text, an error, or `{ job }` while there is no outcome yet. */
export function resultOf(job: Job, outcome: Outcome | undefined): AgentToolResult<undefined> {
  if (outcome && !outcome.ok) throw new Error(outcome.text);
  const value = outcome?.text ?? { job: job.id };
  const text = outcome?.text ?? JSON.stringify(value);
  return { content: [{ type: "text", text }], structuredContent: value, details: undefined };
}
