import * as fc from "fast-check";
import { expect, test } from "vitest";
import { matchesPattern } from "../../src/util/pattern.ts";
import { grouped, safeJson, safeText } from "../../src/util/text.ts";

const HARMFUL = /[^\P{Cc}\n\t]|\p{Bidi_Control}/u;
const hostile = fc.string({ unit: fc.constantFrom(..."\x1b[]P_\\0;m\x07\r\b\x9b\x7f\u202e\u2066a宽\n") });

test("safeText drops whole sequences and keeps the words", () => {
  expect(safeText("\x1b[31mred\x1b[0m \x1b]8;;http://x\x07link\x1b]8;;\x1b\\\r\b\u202e\tend\n")).toBe(
    "red link\tend\n",
  );
});

test("no text survives as something that acts on a terminal, and JSON loses nothing", async () => {
  await fc.assert(
    fc.property(hostile, (text) => {
      expect(safeText(text)).not.toMatch(HARMFUL);
      expect(safeJson({ text })).not.toMatch(HARMFUL);
      expect(JSON.parse(safeJson({ text }))).toEqual({ text });
    }),
    { seed: 1 },
  );
});

test("patterns match as the equivalent regular expression does", async () => {
  const over = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
  await fc.assert(
    fc.property(over("ab*?"), over("ab"), (pattern, name) => {
      const expression = new RegExp(`^${pattern.replaceAll("?", ".").replaceAll("*", ".*")}$`);
      expect(matchesPattern(pattern, name)).toBe(expression.test(name));
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test("numbers are grouped in thousands", () => {
  expect([0, 999, 1000, 1234567.5].map(grouped)).toEqual(["0", "999", "1,000", "1,234,568"]);
});

test("of all characters, exactly the controls, bidi controls and line separators are removed", () => {
  const all = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  const unsafe = all.filter((character) => /(?![\n\t])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u.test(character));
  expect(all.filter((character) => safeText(character) === "")).toEqual(unsafe);
});
