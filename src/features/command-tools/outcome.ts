import { LIMITS } from "../../policy/limits.ts";
import { grouped, safeText } from "../../util/text.ts";

export interface Printed {
  readonly stdout: string;
  readonly stderr: string;
}

export type Ending =
  | { readonly kind: "exit"; readonly code: number | null; readonly signal: string | null }
  | { readonly kind: "overflow" }
  | { readonly kind: "stopped"; readonly why: string }
  | { readonly kind: "unstarted"; readonly why: string };

export interface Outcome {
  readonly ok: boolean;
  readonly text: string;
}

/** A failure's cause is mostly at the end of a stream, and what it was doing at the start. */
const HEAD_CHARS = 1_000;
const TAIL_CHARS = 3_000;

export function outcomeOf(name: string, ending: Ending, printed: Printed): Outcome {
  if (ending.kind === "exit" && ending.code === 0) {
    return { ok: true, text: printed.stdout.trim() || printed.stderr.trim() || "(no output)" };
  }
  const parts = [`${name} ${describe(ending)}`, excerpt(printed.stderr), excerpt(printed.stdout)];
  return { ok: false, text: parts.filter(Boolean).join("\n") };
}

function describe(ending: Ending): string {
  switch (ending.kind) {
    case "exit":
      return ending.signal ? `was ended by ${ending.signal}.` : `exited with code ${ending.code}.`;
    case "overflow":
      return `printed more than ${LIMITS.commandOutputBytes / 1024} KiB and was stopped. Ask it for less.`;
    case "stopped":
      return `was stopped ${ending.why}.`;
    case "unstarted":
      return `could not start: ${ending.why}.`;
  }
}

function excerpt(stream: string): string {
  const text = safeText(stream).trim();
  const omitted = text.length - HEAD_CHARS - TAIL_CHARS;
  if (omitted <= 0) return text;
  const gap = `[… ${grouped(omitted)} characters left out …]`;
  return [text.slice(0, HEAD_CHARS), gap, text.slice(-TAIL_CHARS)].join("\n").toWellFormed();
}
