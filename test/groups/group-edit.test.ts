import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { edited, pickerReducer } from "../../components/groups/picker-state.ts";
import { editBetween, editGroup, selectionOf } from "../../src/features/groups/group-edit.ts";
import { refuseNewName, reservedWords } from "../../src/features/groups/new-name.ts";
import { findGroup } from "../../src/policy/groups.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { sampleSpec, sampleTool } from "../../stories/sample-tools.ts";

const { catalog } = sampleSnapshot();
const openPicker = (catalog, stored) => edited(catalog, stored, {});

describe("the picker's reducer", () => {
  const edit = (state, edit) => pickerReducer(state, { type: "edit", catalog, edit });

  test("cues last until the next edit", () => {
    const checked = edit(openPicker(catalog, []), { add: ["portal.learn"] });
    expect(checked).toMatchObject({ draft: ["portal.learn", "portal.web"], pulled: ["portal.web"], pushed: [] });
    const unchecked = edit(checked, { drop: ["portal.web"] });
    expect(unchecked).toMatchObject({ draft: [], pulled: [], pushed: ["portal.learn"] });
    expect(edit(unchecked, { add: ["tbox.ext@lens"] })).toMatchObject({ pulled: [], pushed: [] });
  });

  test("opening a group that lacks a requirement checks it, with a cue", () => {
    expect(openPicker(catalog, ["portal.learn"]).pulled).toEqual(["portal.web"]);
  });

  test("a save freezes the draft, and a failure hands it back", () => {
    const saving = pickerReducer(openPicker(catalog, ["portal.web"]), { type: "save" });
    expect(edit(saving, { drop: ["portal.web"] })).toBe(saving);
    const failed = pickerReducer(saving, { type: "fail", message: "Read-only" });
    expect(failed).toMatchObject({ draft: ["portal.web"], saving: false, failure: "Read-only" });
    expect(edit(failed, { drop: ["portal.web"] })).toEqual({ draft: [], pulled: [], pushed: [], saving: false });
  });
});

describe("over any graph of requirements, cycles and absent toolsets included", () => {
  const DECLARED = ["a", "b", "c", "d", "e", "f"];
  const HERE = [...DECLARED, "tbox.ext@one", "tbox.ext@two"];
  const ABSENT = ["gone", "tbox.mcp@gone", "tbox.tool@cli"];
  const loose = ["one", "two"].map((name) => sampleTool(name, { sourceInfo: { source: "auto", path: `/${name}.ts` } }));
  const catalogs = fc.tuple(...DECLARED.map(() => fc.subarray([...HERE, "gone"], { maxLength: 2 }))).map((requires) => {
    const specs = DECLARED.map((id, index) => sampleSpec(id, [id], { requires: requires[index] }));
    return sampleSnapshot({ specs, tools: [...DECLARED.map((id) => sampleTool(id)), ...loose] }).catalog;
  });
  const groups = fc.shuffledSubarray([...HERE, ...ABSENT, "tbox.tool@auto"]);
  const edits = fc.oneof(fc.record({ add: fc.subarray(HERE) }), fc.record({ drop: fc.subarray(HERE) }));
  const check = (...property) => fc.assert(fc.property(...property), { seed: 3, numRuns: 300 });

  test("an edit does what it names, keeps absent ids, cues the rest, and leaves the group closed", async () => {
    await check(catalogs, groups, edits, (catalog, stored, edit) => {
      const { ids, pulled, pushed } = editGroup(catalog, stored, edit);
      const { add = [], drop = [] } = edit;
      const [before, after] = [selectionOf(catalog, stored), selectionOf(catalog, ids)];
      expect(after).toEqual(new Set([...before, ...add, ...pulled]).difference(new Set([...drop, ...pushed])));
      expect(ids.filter((id) => ABSENT.includes(id))).toEqual(stored.filter((id) => ABSENT.includes(id)));
      const required = [...after].flatMap((id) => catalog.toolsets.get(id)?.requires ?? []);
      expect(required.filter((id) => id !== "gone" && !after.has(id))).toEqual([]);
      expect(pulled.filter((id) => !required.includes(id))).toEqual([]);
      expect(editGroup(catalog, ids, edit).ids).toEqual(ids);
    });
  });

  test("saving the picker's changes stores what it showed", async () => {
    await check(catalogs, groups, fc.array(edits), (catalog, stored, steps) => {
      const { draft } = steps.reduce(
        (state, edit) => pickerReducer(state, { type: "edit", catalog, edit }),
        openPicker(catalog, stored),
      );
      const { ids } = editGroup(catalog, stored, editBetween(catalog, stored, draft));
      expect(selectionOf(catalog, ids)).toEqual(selectionOf(catalog, draft));
    });
  });
});

describe("group names", () => {
  const reserved = reservedWords([{ syntax: ["brandnew", "word"] }]);

  test.each(["BrandNew", "AUTO", "help", "", "+a", "-a", "a b", 'a"b', "a\x1b[31m", "a\u200b", "x".repeat(101)])(
    "%j is refused",
    (name) => expect(refuseNewName(name, reserved)?.message).toContain("cannot be named"),
  );

  test.each(["word", "c++", "récherche", "__proto__", "🔎", "x".repeat(100)])("%j is accepted", (name) => {
    expect(refuseNewName(name, reserved)).toBeUndefined();
  });

  test("case matters, and the form of an accent does not", () => {
    const groups = new Map([["Café".normalize("NFD"), ["a"]]]);
    expect(findGroup(groups, "Café".normalize("NFC"))).toEqual(["a"]);
    expect(() => findGroup(groups, "café")).toThrow("Did you mean");
  });
});
