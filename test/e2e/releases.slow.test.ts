import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { schemaBreaks, shapeBreaks, valuesAt } from "../releases/compare.ts";
import { corrected } from "../releases/corrections.ts";
import { filesIn, RELEASES_DIR, Visit } from "../releases/visit.ts";
import { parseJsonLines } from "../support/journal.ts";

const releases = readdirSync(RELEASES_DIR, { withFileTypes: true }).filter((entry) => entry.isDirectory());

describe.for(releases.map(({ name }) => name))("release %s", (release) => {
  const folder = join(RELEASES_DIR, release);
  const read = (path) => readFileSync(join(folder, path), "utf8");

  async function replay(log, stored) {
    expect.hasAssertions();
    const visit = await Visit.open(JSON.parse(read("world.json")), stored);
    onTestFinished(() => visit.sandbox.dispose());
    for (const [index, line] of parseJsonLines(read(log)).entries()) {
      const { step, sent, json, schemas = {} } = corrected(release, `${log}:${index + 1}`, line);
      const now = await visit.take(step);
      const where = `${log}:${index + 1} ${JSON.stringify(step)}`;
      if (sent) expect.soft(now.sent, where).toEqual(sent);
      if (json) expect.soft(shapeBreaks(json, now.json), where).toEqual([]);
      // The first release had no toolset for a source that only scripts reach.
      const known = json?.toolsets?.map(({ id }) => id);
      const held = known
        ? { ...now.json, toolsets: now.json.toolsets.filter(({ id, scriptOnly }) => !scriptOnly || known.includes(id)) }
        : now.json;
      for (const path of step.same ?? []) {
        expect.soft(valuesAt(held, path), `${path} at ${where}`).toEqual(valuesAt(json, path));
      }
      for (const [name, schema] of Object.entries(schemas)) {
        expect.soft(schemaBreaks(schema, now.schemas[name], name), where).toEqual([]);
      }
    }
  }

  test("its commands still work", () => replay("writing.jsonl", {}));

  test.for(readdirSync(join(folder, "reading")))("what it stored gives the same tools and fields: %s", (log) =>
    replay(`reading/${log}`, filesIn(join(folder, "stored"))),
  );
});

describe("the comparison", () => {
  test("lets fields, elements and values come, but no field go or change its type", () => {
    const old = {
      n: 1,
      none: null,
      rows: [
        { id: "a", tags: ["x"] },
        { id: "b", at: 1 },
      ],
    };
    const rows = [{ id: "new" }, { id: "b", at: 2 }, { id: "a", tags: ["y"], more: 1 }];
    expect(shapeBreaks(old, { n: 2, none: null, rows, more: 1 })).toEqual([]);
    expect(shapeBreaks(old, { n: "1", rows: [{ id: "a", tags: [], at: 1 }, { id: "b" }] })).toEqual([
      "$.n was number, is string",
      "$.none is gone",
      "$.rows[].tags[] is gone",
      "$.rows[].at is gone",
    ]);
    expect(shapeBreaks({ a: {} }, { a: [] })).toEqual(["$.a was object, is array"]);
  });

  test("lets a schema widen, but not narrow", () => {
    const old = { properties: { a: { enum: ["x"], description: "A" }, n: { type: "integer", maximum: 5 } } };
    const wide = { properties: { a: { enum: ["x", "y"] }, n: { type: "integer", maximum: 9 }, more: {} } };
    expect(schemaBreaks(old, wide, "t")).toEqual([]);
    expect(schemaBreaks(wide, { ...old, required: ["a"] }, "t")).toEqual([
      "t.a has another enum",
      "t.n has another maximum",
      "t.more is gone",
      "t has another required",
    ]);
  });
});
