// A number of tokens, as people type it.
import { Refusal } from "../../util/refusal.ts";
import { quoted } from "../../util/text.ts";

const WHOLE = /^(\d+|\d{1,3}([,_]\d{3})+)$/;
/** Only with a unit is a point a decimal point: `150.000` is 150,000 in much of the world. */
const WITH_UNIT = /^(\d*\.?\d+)([km])$/i;

export function readSize(word: string): number {
  if (WHOLE.test(word)) return Number(word.replace(/[,_]/g, ""));
  const [, amount, unit] = WITH_UNIT.exec(word) ?? [];
  if (unit) return Math.round(Number(amount) * (unit.toLowerCase() === "k" ? 1e3 : 1e6));
  throw new Refusal(`${quoted(word)} is not a number of tokens. Write it as 150k, 150,000 or 0.2m, or use off.`);
}

/** As it would be typed. */
export function shortSize(tokens: number): string {
  return tokens % 1_000 === 0 ? `${tokens / 1_000}k` : `${tokens}`;
}
