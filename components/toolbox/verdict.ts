import type { Verdict } from "../../src/features/toolbox/doctor.ts";
import type { Overview } from "../../src/features/toolbox/overview.ts";
import { type Line, toned } from "../common/line.ts";
import type { StateLook } from "../common/states.ts";
import { flaggedLines } from "../common/warnings.ts";

export const VERDICT_LOOKS: Readonly<Record<Verdict, StateLook>> = {
  pass: { glyph: "✓", word: "pass", tone: "success" },
  warn: { glyph: "!", word: "warn", tone: "warning" },
  fail: { glyph: "✗", word: "fail", tone: "error" },
};

export function verdictLine({ verdict }: Overview): Line {
  const { glyph, word, tone } = VERDICT_LOOKS[verdict];
  return [toned("muted", "doctor: "), toned(tone, `${word} ${glyph}`)];
}

/** Failures first, as a short panel may have room for only one. */
export function findingLines({ findings }: Overview, width: number): Line[] {
  return findings
    .toSorted((a, b) => Number(b.verdict === "fail") - Number(a.verdict === "fail"))
    .flatMap(({ verdict, message }) => {
      const { glyph, tone } = VERDICT_LOOKS[verdict];
      return flaggedLines(glyph, tone, message, width);
    });
}
