import * as fc from "fast-check";
import { Type } from "typebox";
import { Value } from "typebox/value";
import { expect, test } from "vitest";
import { fieldsOf, NAMES } from "../../src/util/shape.ts";

const ITEM = Type.Object({ id: Type.String(), on: Type.Optional(Type.Boolean()) });
const size = Type.Integer({ minimum: 1, description: "a size" });
const SHAPE = Type.Partial(
  Type.Object({ size, names: NAMES, list: Type.Array(ITEM), byKey: Type.Record(Type.String(), ITEM) }),
  { additionalProperties: false },
);

test("what fits is kept, and the rest is named with what was expected", () => {
  const misfits = [];
  const stored = {
    size: 0,
    names: ["a", 1],
    list: [{ id: "a", on: "no" }, {}, 7],
    byKey: { k: { id: "k" }, j: [] },
    x: 1,
  };
  expect(fieldsOf(SHAPE, stored, misfits)).toEqual({ names: ["a"], list: [{ id: "a" }], byKey: { k: { id: "k" } } });
  expect(misfits.map(({ path, expected }) => `${path.join(".")}: ${expected}`)).toEqual([
    "size: a size",
    "names: an array",
    "list.0.on: true or false",
    "list.1.id: a string",
    "list.2: an object",
    "byKey.j: an object",
    "x: size, names, list or byKey",
  ]);
});

test("TypeBox accepts whatever is kept, and there is a misfit exactly when it rejects what was stored", async () => {
  const any = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom("a", true, 2));
  const item = fc.oneof(any, fc.record({ id: any, on: any }, { requiredKeys: [] }));
  const fields = {
    size: any,
    names: fc.array(any),
    list: fc.array(item),
    byKey: fc.dictionary(fc.constantFrom("a", "b"), item),
  };
  const property = fc.property(fc.record(fields, { requiredKeys: [] }), (stored) => {
    const misfits = [];
    expect(Value.Check(SHAPE, fieldsOf(SHAPE, stored, misfits))).toBe(true);
    expect(misfits.length === 0).toBe(Value.Check(SHAPE, stored));
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
});

test.each([
  [Type.Integer({ minimum: 1, maximum: 20 }), "a whole number from 1 up to 20"],
  [Type.Number({ minimum: 0 }), "a number from 0"],
  [Type.Enum(["a", "b", "c"]), '"a", "b" or "c"'],
])("%j expects %s", (schema, expected) => {
  const misfits = [];
  fieldsOf(Type.Object({ key: schema }), { key: -1 }, misfits);
  expect(misfits).toMatchObject([{ expected }]);
});
