import * as fc from "fast-check";
import { expect, test } from "vitest";
import { withPinsCleared, withPinsSaved } from "../../src/features/defaults/saved-pins.ts";
import { chose, ruled, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { SAMPLE_SPECS } from "../../stories/sample-tools.ts";

const specs = SAMPLE_SPECS.map((spec) => ({ ...spec, defaultEnabled: spec.id !== "portal.learn" }));
const IDS = [...sampleSnapshot().catalog.toolsets.keys()];
const STORED_IDS = [...IDS, "tbox.tool@auto", "tbox.tool@npm:pi-tasks@0.1.0", "absent"];
const PATTERNS = ["web_*", "web_fetch", "mcp__github__*", "mcp__github__get_*", "task_add"];

const rules = fc.array(fc.record({ pattern: fc.constantFrom(...PATTERNS), enabled: fc.boolean() }), { maxLength: 4 });
const keys = fc.constantFrom(...STORED_IDS.map((id) => `toolset-state:${id}`));
const files = fc.record({
  toolsetDefaults: fc.dictionary(keys, fc.record({ enabled: fc.boolean() })),
  tbox: fc.record({ onDemand: fc.uniqueArray(keys), toolRules: rules }),
});
const sessions = fc
  .tuple(fc.array(fc.tuple(fc.constantFrom("on", "off", "auto"), fc.constantFrom(...IDS))), rules)
  .map(([choices, rules]) => [
    ...choices.flatMap(([state, id]) => chose(state, id)),
    ...rules.map(({ enabled, pattern }) => ruled(enabled, pattern)),
  ]);

test.for(["project", "global"])("a new session starts as the one that made a %s save", async (scope) => {
  const property = fc.property(files, files, sessions, (globalSettings, projectSettings, entries) => {
    const live = sampleSnapshot({ specs, globalSettings, projectSettings, entries });
    const stored = scope === "global" ? globalSettings : projectSettings;
    const saved = withPinsSaved(stored, live, scope);
    const next = sampleSnapshot({ specs, globalSettings, [`${scope}Settings`]: saved });
    expect(next.masked).toEqual(live.masked);
    expect(saved.toolsetDefaults?.["toolset-state:absent"]).toEqual(stored.toolsetDefaults["toolset-state:absent"]);
    expect(withPinsSaved(saved, live, scope)).toEqual(saved);
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});

test("a global save leaves no trace of what is back at its default", () => {
  const globalSettings = {
    toolsetDefaults: { "toolset-state:portal.web": { enabled: true } },
    tbox: { onDemand: ["toolset-state:portal.web"], toolRules: [{ pattern: "task_add", enabled: false }] },
  };
  const live = sampleSnapshot({ globalSettings, entries: [...chose("on", "portal.web"), ruled(true, "task_add")] });
  expect(withPinsSaved(globalSettings, live, "global")).toEqual({});
});

test("fields and entries that we do not know survive a save", () => {
  const stored = {
    toolsetDefaults: {
      "toolset-state:portal.web": { enabled: false, note: "kept" },
      "toolset-state:tbox.ext@lens": { enabled: true, note: "kept" },
      "toolset-state:portal.learn": "other shape",
    },
    tbox: { slim: true, onDemand: [7], toolRules: ["other shape", { pattern: "web_*", enabled: false, note: "kept" }] },
  };
  const live = sampleSnapshot({ entries: chose("off", "tbox.ext@lens") });
  expect(withPinsSaved(stored, live, "global")).toEqual({
    ...stored,
    toolsetDefaults: {
      "toolset-state:portal.web": { note: "kept" },
      "toolset-state:tbox.ext@lens": { enabled: false, note: "kept" },
      "toolset-state:portal.learn": "other shape",
    },
  });
  expect(withPinsCleared(stored)).toEqual({ tbox: { slim: true } });
});

test.each([
  [{ toolsetDefaults: [] }, '"toolsetDefaults"'],
  [{ tbox: "on" }, '"tbox"'],
  [{ tbox: { onDemand: "a" } }, '"tbox.onDemand"'],
  [{ tbox: { toolRules: {} } }, '"tbox.toolRules"'],
])("%j is refused rather than replaced", (stored, key) => {
  expect(() => withPinsSaved(stored, sampleSnapshot(), "global")).toThrow(`${key} in /agent/settings.json must be`);
});
