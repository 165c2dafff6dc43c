import type { Verdict } from "../../src/features/toolbox/doctor.ts";
import type { StateLook } from "../common/states.ts";

export const VERDICT_LOOKS: Readonly<Record<Verdict, StateLook>> = {
  pass: { glyph: "✓", word: "pass", tone: "success" },
  warn: { glyph: "!", word: "warn", tone: "warning" },
  fail: { glyph: "✗", word: "fail", tone: "error" },
};
