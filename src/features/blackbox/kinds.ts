/** The categories of record, each with what it holds. */
export const KINDS = {
  prompt: "Your messages",
  assistant: "The assistant's visible text",
  decision: "Notes from /blackbox mark",
  edit: "Edits and writes, failed or not",
  command: "Shell runs by the model or by you",
  test: "Shell runs of a common test runner",
  tool: "Other completed tools, reads included",
  error: "Other failed tools, assistant errors and aborts",
  model: "Model changes",
  compaction: "Compaction summaries",
  branch: "Branch summaries",
  toolset: "Toggles, focus and loans",
} as const;

export type Kind = keyof typeof KINDS;

export function isKind(word: string): word is Kind {
  return Object.hasOwn(KINDS, word);
}
