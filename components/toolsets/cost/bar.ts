const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/** A bar to an eighth of a column. Anything above nothing shows. */
export function bar(fraction: number, columns: number): string {
  const eighths = Math.max(1, Math.round(fraction * columns * 8));
  return "█".repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8];
}
