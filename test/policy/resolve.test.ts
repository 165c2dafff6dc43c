import { describe, expect, test } from "vitest";
import { choiceEntry, ENTRY, enterFocusEntries, tombstone } from "../../src/policy/entries.ts";
import { ruleReader } from "../../src/policy/tool-rules.ts";
import { sourceIdentity } from "../../src/policy/toolset-ids.ts";
import { chose, ruled, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { SAMPLE_TOOLS, sampleSpec, sampleTool } from "../../stories/sample-tools.ts";

const LENS = "tbox.ext@lens";
const pins = (id, enabled) => ({ toolsetDefaults: { [`toolset-state:${id}`]: { enabled } } });
const decide = (id, sample) => {
  const { tier, state } = sampleSnapshot(sample).decisions.get(id);
  return `${tier} ${state}`;
};

describe("tiers", () => {
  const globalSettings = pins(LENS, false);
  const projectSettings = pins(LENS, true);

  test.for([
    [{}, "default on"],
    [{ globalSettings }, "global off"],
    [{ globalSettings, projectSettings }, "project on"],
    [{ projectSettings, entries: chose("off", LENS) }, "session off"],
    [{ globalSettings, entries: [...chose("on", LENS), tombstone(`toolset-state:${LENS}`)] }, "global off"],
    [{ entries: [...chose("on", LENS), ...enterFocusEntries("x", ["portal.web"])] }, "focus off"],
    [{ entries: [{ customType: ENTRY.mode, data: { mode: "allowlist", allowlist: "all" } }] }, "focus off"],
    [{ entries: [{ customType: ENTRY.mode, data: { mode: "inclusion" } }] }, "default on"],
    [{ globalSettings: { toolsetDefaults: { [`toolset-state:${LENS}`]: false } } }, "default on"],
    [{ entries: chose("auto", LENS) }, "session auto"],
    [{ entries: [...chose("auto", LENS), choiceEntry(`toolset-state:${LENS}`, true)] }, "session on"],
    [
      { globalSettings: { ...projectSettings, tbox: { onDemand: [`toolset-state:${LENS}`] } }, projectSettings },
      "project on",
    ],
  ])("%j reads %s", ([sample, expected]) => expect(decide(LENS, sample)).toBe(expected));

  test("a lumped or versioned id stands in, and loses to the toolset's own within a tier", () => {
    expect(decide(LENS, { entries: chose("off", "tbox.tool@auto") })).toBe("session off");
    expect(decide(LENS, { entries: [...chose("on", LENS), ...chose("off", "tbox.tool@auto")] })).toBe("session on");
    expect(decide(LENS, { projectSettings, entries: chose("off", "tbox.tool@auto") })).toBe("session off");
    expect(decide("tbox.tool@npm:pi-tasks", { globalSettings: pins("tbox.tool@npm:pi-tasks@0.1.0", false) })).toBe(
      "global off",
    );
  });
});

describe("tool rules", () => {
  test("the last match wins, among names and patterns alike", () => {
    const ruleFor = ruleReader([
      { pattern: "a_1", enabled: true },
      { pattern: "A_*", enabled: false },
      { pattern: "a_2", enabled: true },
      { pattern: "?_3", enabled: true },
    ]);
    const off = (name) => ruleFor(name)?.enabled === false;
    expect(["a_1", "a_2", "a_3", "a_33", "b_1"].filter(off)).toEqual(["a_1", "a_33"]);
  });

  test("never turn on an off toolset, nor touch a built-in", () => {
    expect(sampleSnapshot({ entries: [...chose("off", LENS), ruled(true, "*")] }).masked.get("lens_symbols")).toBe(
      "toolset",
    );
    expect(sampleSnapshot({ entries: [ruled(false, "*")] }).masked.has("bash")).toBe(false);
  });
});

describe("the catalog", () => {
  test.for([
    ["npm:@me/pi-web@1.2.0", "/x/index.ts", "tbox.tool@npm:@me/pi-web", "@me/pi-web"],
    ["npm:pi-web@file:/x/pi-web.tgz", "/x/index.ts", "tbox.tool@npm:pi-web", "pi-web"],
    ["git:example.com/me/repo.git@v1", "/x/index.ts", "tbox.tool@git:example.com/me/repo.git@v1", "repo"],
    ["../my tools/", "/x/index.ts", "tbox.tool@../my tools/", "my tools"],
    ["auto", "/agent/extensions/lens/src/index.ts", "tbox.ext@lens", "lens"],
    ["cli", "C:\\work\\notes.mjs", "tbox.ext@notes", "notes"],
  ])("names %s %s", ([source, path, id, label]) =>
    expect(sourceIdentity({ source, path })).toMatchObject({ id, label }),
  );

  test("lists a tool under the smallest declared toolset, and hides one with no member", () => {
    const specs = [
      sampleSpec("big", ["web_search", "web_fetch", "bash"]),
      sampleSpec("small", ["web_fetch"]),
      sampleSpec("ghost", ["gone"]),
    ];
    const { toolsets } = sampleSnapshot({
      specs,
      tools: [...SAMPLE_TOOLS, sampleTool("unseen", { exposure: "hidden" })],
    }).catalog;
    expect([toolsets.get("big").tools, toolsets.get("small").tools]).toEqual([["web_search"], ["web_fetch"]]);
    expect([toolsets.has("ghost"), toolsets.has("tbox.ext@sample")]).toEqual([false, false]);
  });
});
