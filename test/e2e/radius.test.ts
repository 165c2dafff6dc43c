import { expect, test } from "vitest";
import { EAGER, json, notesIn, startReader } from "../support/reader.ts";

test("in Pi's own format, which nests the whole request, results fold and Context has every part", async () => {
  const { pi, model, read } = await startReader({ model: { ...EAGER, api: "pi-messages" } });
  await read(4);
  const { parts, results, total } = await json(pi, "/tbox context");
  expect(notesIn(model.last)).toBe(2);
  expect(total.tokens).toBe(Math.ceil(model.last.raw.length / 4));
  expect(parts.map(({ id }) => id)).toEqual(
    expect.arrayContaining(["results", "declarations", "calls", "prompt:rules"]),
  );
  expect(results).toMatchObject([{ tool: "read", calls: 4 }]);
  expect(await pi.entries("tbox-altered")).toEqual([]);
});
