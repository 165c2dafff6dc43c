import Ajv from "ajv";
import Ajv2019 from "ajv/dist/2019.js";
import Ajv2020 from "ajv/dist/2020.js";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { leanSchema } from "../../src/cost/lean-schema.ts";
import { LIMITS } from "../../src/policy/limits.ts";

const DRAFT_4 = "http://json-schema.org/draft-04/schema#";
const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const DRAFT_2019 = "https://json-schema.org/draft/2019-09/schema";
const DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema";

const text = { type: "string" };
const to = (pointer) => ({ $ref: `#/${pointer}` });
const having = (a, rest = {}) => ({ type: "object", properties: { a }, ...rest });

describe("definitions", () => {
  test.each([
    ["an unused one", having(text, { $defs: { x: text }, definitions: { y: text } }), having(text)],
    ["a cycle that nothing enters", having(text, { $defs: { x: to("$defs/y"), y: to("$defs/x") } }), having(text)],
    ["one inside a property", having({ ...text, $defs: { x: text } }), having(text)],
    ["one inside a list", { anyOf: [text, { definitions: { x: text } }] }, { anyOf: [text, {}] }],
    [
      "one that only looks referenced from data",
      having({ default: to("$defs/x") }, { $defs: { x: text } }),
      having({ default: to("$defs/x") }),
    ],
    [
      "those off the chain",
      having(to("$defs/x"), { $defs: { w: text, x: { items: to("$defs/y") }, y: text, z: to("$defs/x") } }),
      having(to("$defs/x"), { $defs: { x: { items: to("$defs/y") }, y: text } }),
    ],
    [
      "the neighbour of an escaped name",
      having(to("$defs/a~1b~0%20c"), { $defs: { "a/b~ c": text, a: text } }),
      having(to("$defs/a~1b~0%20c"), { $defs: { "a/b~ c": text } }),
    ],
    [
      "the neighbour of __proto__",
      JSON.parse('{"$ref":"#/$defs/__proto__","$defs":{"__proto__":{"type":"null"},"x":{}}}'),
      JSON.parse('{"$ref":"#/$defs/__proto__","$defs":{"__proto__":{"type":"null"}}}'),
    ],
  ])("removes %s", (_name, schema, expected) => {
    const before = JSON.stringify(schema);
    expect(JSON.stringify(leanSchema(schema))).toBe(JSON.stringify(expected));
    expect(JSON.stringify(schema)).toBe(before);
  });

  test.each([
    ["properties named like keywords", { properties: { $defs: text, definitions: text, $schema: text, $ref: text } }],
    ["data shaped like a schema", having({ const: { $schema: DRAFT_7, $defs: { x: text } } })],
    ["the definition around a referenced part", having(to("$defs/x/items"), { $defs: { x: { items: text } } })],
    [
      "what the outer definition needs",
      having(to("$defs/x/$defs/y"), { $defs: { x: { $defs: { y: text }, not: to("$defs/z") }, z: text } }),
    ],
    ["a discriminator's target", having({ discriminator: { mapping: { k: "#/$defs/x" } } }, { $defs: { x: text } })],
  ])("keeps %s", (_name, schema) => {
    expect(leanSchema(schema)).toBe(schema);
  });
});

let tooDeep = text;
for (let depth = 0; depth < LIMITS.schemaDepth * 100; depth++) tooDeep = { not: tooDeep };

test.each([
  ["a dangling pointer", to("$defs/nowhere")],
  ["a pointer to an inherited key", to("$defs/constructor")],
  ["a pointer to the definitions themselves", to("$defs")],
  ["a pointer into data", { default: text, not: to("properties/a/default") }],
  ["bad percent encoding", to("$defs/%")],
  ["another document", { $ref: "other.json#/$defs/x" }],
  ["an anchor", { $ref: "#x" }],
  ["a dynamic reference", { $dynamicRef: "#/$defs/x" }],
  ["a recursive reference", { $recursiveRef: "#" }],
  ["a second base", { $id: "inner.json", not: to("$defs/x") }],
  ["a reference that is no string", { $ref: 1 }],
  ["an unknown keyword that refers elsewhere", { "x-shape": { $ref: "x" } }],
  ["nesting past the limit", tooDeep],
])("leaves alone a schema with %s", (_name, property) => {
  const schema = having(property, { $schema: DRAFT_2020, $defs: { x: text, unused: text } });
  expect(leanSchema(schema) === schema).toBe(true);
});

test.each([
  [DRAFT_7, { type: ["integer", "null"], exclusiveMinimum: 0, enum: [1] }, "goes"],
  [DRAFT_7, { ...to("definitions/x"), description: "An id." }, "goes"],
  [DRAFT_2020, { properties: { format: text, prefixItems: text } }, "goes"],
  [DRAFT_4, text, "goes"],
  [DRAFT_4, { type: "integer" }, "stays"],
  [DRAFT_4, { const: 1 }, "stays"],
  [DRAFT_4, { minimum: 0, exclusiveMinimum: true }, "stays"],
  [DRAFT_7, { items: [text] }, "stays"],
  [DRAFT_7, { ...to("definitions/x"), minLength: 2 }, "stays"],
  [DRAFT_7, { dependencies: { a: ["b"] } }, "stays"],
  [DRAFT_7, { format: "uri" }, "stays"],
  [DRAFT_2019, { unevaluatedProperties: false }, "stays"],
  [DRAFT_2020, { prefixItems: [text] }, "stays"],
  ["https://example.test/dialect", text, "stays"],
])("$schema %s with %j %s", ($schema, property, fate) => {
  const slimmed = leanSchema(having(property, { $schema, definitions: { x: text } }));
  expect("$schema" in slimmed ? "stays" : "goes").toBe(fate);
});

const NAMES = ["a", "b", "$defs", "x/y"];
const name = fc.constantFrom(...NAMES);
const small = fc.integer({ min: 0, max: 2 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, 0, 1, 1.5, "", "ab"),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(name, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

/** Up to two of the keywords. */
const someOf = (keywords) =>
  fc
    .subarray(Object.keys(keywords), { maxLength: 2 })
    .chain((keys) => fc.record(Object.fromEntries(keys.map((key) => [key, keywords[key]])), { noNullPrototype: true }));

function schemasIn($schema) {
  const pointer = fc
    .tuple(fc.constantFrom("$defs", "definitions"), name)
    .map(([definitions, key]) => `#/${definitions}/${key.replace("/", "~1")}`);
  const leaf = {
    type: fc.constantFrom("string", "integer", "object", "array"),
    minimum: small,
    minLength: small,
    minItems: small,
    const: value,
    required: fc.uniqueArray(name, { maxLength: 1 }),
  };
  const nest = (inner, guarded) => {
    const map = fc.dictionary(name, guarded, { maxKeys: 2, noNullPrototype: true });
    const list = fc.array(guarded, { minLength: 1, maxLength: 2 });
    return someOf({
      ...leaf,
      properties: map,
      additionalProperties: guarded,
      items: $schema === DRAFT_2020 ? guarded : fc.oneof(guarded, list),
      prefixItems: list,
      dependentRequired: fc.constant({ a: ["b"] }),
      unevaluatedProperties: fc.boolean(),
      anyOf: fc.array(inner, { minLength: 1, maxLength: 2 }),
      not: inner,
      $defs: map,
    });
  };
  // A reference stands only below a property or an item, so that every cycle ends with the value.
  const reference = fc.record({ $ref: fc.oneof(pointer, pointer, fc.constant("#")) }, { noNullPrototype: true });
  const inner = nest(someOf(leaf), fc.oneof(reference, someOf(leaf)));
  const outer = nest(inner, fc.oneof(reference, inner));
  const definitions = fc.record(Object.fromEntries(NAMES.map((key) => [key, inner])), { noNullPrototype: true });
  const properties = fc.dictionary(name, fc.oneof(reference, outer), { minKeys: 1, maxKeys: 2, noNullPrototype: true });
  return fc.record({ $schema: fc.constant($schema), properties, $defs: definitions, definitions: definitions });
}

const options = { strict: false, validateSchema: false, code: { optimize: false } };
const JUDGES = { [DRAFT_7]: new Ajv(options), [DRAFT_2019]: new Ajv2019(options), [DRAFT_2020]: new Ajv2020(options) };

test.each(Object.keys(JUDGES))("a slimmed schema of %s accepts and rejects the same values", async ($schema) => {
  const seen = { accepted: 0, rejected: 0, keptDefinition: 0, keptDialect: 0, lostDialect: 0 };
  const argumentLists = fc.array(fc.dictionary(name, value, { minKeys: 2, noNullPrototype: true }), {
    minLength: 12,
    maxLength: 12,
  });
  await fc.assert(
    fc.property(schemasIn($schema), argumentLists, (schema, values) => {
      const slimmed = leanSchema(schema);
      const original = JUDGES[$schema].compile(schema);
      const verdicts = values.map((candidate) => original(candidate));
      // With no `$schema`, a provider reads it in whichever dialect it likes.
      for (const judge of slimmed.$schema ? [JUDGES[$schema]] : Object.values(JUDGES)) {
        const validate = judge.compile(slimmed);
        expect(values.map((candidate) => validate(candidate))).toEqual(verdicts);
      }
      expect(JSON.stringify(slimmed).length).toBeLessThan(JSON.stringify(schema).length);
      expect(leanSchema(slimmed)).toBe(slimmed);
      for (const verdict of verdicts) seen[verdict ? "accepted" : "rejected"]++;
      seen[slimmed.$schema ? "keptDialect" : "lostDialect"]++;
      if (slimmed.$defs) seen.keptDefinition++;
    }),
    { seed: 7, numRuns: 200 },
  );
  expect(Math.min(...Object.values(seen)), JSON.stringify(seen)).toBeGreaterThan(20);
});
