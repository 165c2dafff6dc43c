import type { BlackboxRecord } from "../../src/features/blackbox/record.ts";

/** Records that are newest first, each group under its prompt, which stands there even if it is no match itself. */
export function underPrompts(matches: readonly BlackboxRecord[]): BlackboxRecord[] {
  const rows: BlackboxRecord[] = [];
  let heading: BlackboxRecord | undefined;
  for (const record of matches) {
    const prompt = record.kind === "prompt" ? record : record.prompt;
    if (prompt && prompt !== heading) rows.push(prompt);
    heading = prompt;
    if (record !== prompt) rows.push(record);
  }
  return rows;
}

/** `1.2k`, in at most five columns. */
export function sizeText(chars: number): string {
  if (chars < 1_000) return String(chars);
  const [amount, unit] = chars < 999_500 ? [chars / 1e3, "k"] : [chars / 1e6, "M"];
  return `${amount.toFixed(amount < 9.95 ? 1 : 0)}${unit}`;
}
