import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LineOutliner } from "../../src/features/suggest/line-outliner.ts";
import { LIMITS } from "../../src/policy/limits.ts";

function outline(text, chunkBytes = 65_536) {
  const outliner = new LineOutliner();
  const bytes = Buffer.from(text);
  const lines = [];
  for (let at = 0; at < bytes.length; at += chunkBytes)
    lines.push(...outliner.push(bytes.subarray(at, at + chunkBytes)));
  return [...lines, outliner.flush()];
}

test("empties bulky values and keeps the rest, wherever the chunks end", async () => {
  const text = fc.string({ unit: fc.constantFrom('"', "\\", "{", "]", "\n", "é", "😀", '"data":[') });
  const entry = fc.record({ name: text, details: fc.array(fc.oneof(text, fc.jsonValue())), after: fc.array(text) });
  await fc.assert(
    fc.property(fc.array(entry, { minLength: 1 }), fc.integer({ min: 1, max: 9 }), (entries, chunkBytes) => {
      const lines = outline(entries.map((each) => JSON.stringify(each)).join("\n"), chunkBytes);
      expect(lines.map((line) => JSON.parse(line))).toEqual(entries.map((each) => ({ ...each, details: [] })));
    }),
    { seed: 4, numRuns: 60 },
  );
});

test.each([4090, 4095, 4096, 4097, 6_000_000])("keeps the fields after a text of %i escaped characters", (length) => {
  const [line] = outline(JSON.stringify({ text: `a${'\\"'.repeat(length / 2)}`, name: "kept" }));
  expect(line).toBe('{"text":"","name":"kept"}');
});

test("cuts a line that is past the limit, and reads on", () => {
  const [huge, next] = outline(`${JSON.stringify({ list: Array(LIMITS.sessionOutlineBytes).fill(1) })}\n{"a":"b`);
  expect(huge).toHaveLength(LIMITS.sessionOutlineBytes);
  expect(next).toBe('{"a":"b');
});
