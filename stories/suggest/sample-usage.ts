import type { Usage } from "../../src/features/suggest/usage.ts";
import { SAMPLE_TOOLS } from "../sample-tools.ts";

/** A history in which every session sent every sample tool, unless `sent` says otherwise. */
export function sampleUsage(sessions: number, calls: Record<string, number>, sent: Record<string, number> = {}): Usage {
  const everyTool = SAMPLE_TOOLS.map(({ name }) => [name, sessions] as const);
  return {
    sessions,
    older: 0,
    damaged: [],
    sent: new Map([...everyTool, ...Object.entries(sent)]),
    calls: new Map(Object.entries(calls)),
  };
}
