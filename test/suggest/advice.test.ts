import { describe, expect, test } from "vitest";
import { advise } from "../../src/features/suggest/advice.ts";
import { planCuts, savingOf, tickedIn, withTick } from "../../src/features/suggest/cuts.ts";
import { policyAfter } from "../../src/policy/plan.ts";
import { chose, ruled, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { SAMPLE_TOOLS, sampleTool } from "../../stories/sample-tools.ts";
import { sampleUsage } from "../../stories/suggest/sample-usage.ts";

const GITHUB = "tbox.mcp@github";
const idsIn = (usage, sample = {}) => advise(sampleSnapshot(sample), usage).suggestions.map(({ id }) => id);

describe("advice", () => {
  test("ranks uncalled toolsets, and the uncalled tools of a called one, by saving", () => {
    const snapshot = sampleSnapshot();
    const { suggestions } = advise(snapshot, sampleUsage(41, { web_fetch: 3, lens_symbols: 1, lens_references: 1 }));
    expect(suggestions.map(({ id }) => id)).toEqual([
      GITHUB,
      "tbox.mcp@memory",
      "tbox.tool@npm:pi-tasks",
      "web_search",
      "portal.learn",
      "tbox.mcp@docs",
    ]);
    expect(suggestions[3]).toMatchObject({
      kind: "tool",
      toolset: "portal.web",
      chars: snapshot.costOf("web_search"),
      evidence: "sent in 41 sessions, never called",
    });
  });

  test("needs five sessions, of the project and of the tool", () => {
    expect(advise(sampleSnapshot(), sampleUsage(4, {}))).toMatchObject({ enough: false, suggestions: [] });
    expect(idsIn(sampleUsage(5, {}))).toContain("portal.learn");
    expect(idsIn(sampleUsage(30, {}, { learn_site: 4 }))).not.toContain("portal.learn");
  });

  test("leaves out what already costs nothing, and counts a call to a tool that is off now", () => {
    const entries = [...chose("off", GITHUB), ...chose("auto", "tbox.mcp@memory"), ruled(false, "task_add")];
    expect(idsIn(sampleUsage(9, { task_add: 1 }), { entries, dormant: ["lens_symbols", "lens_references"] })).toEqual([
      "portal.web",
      "portal.learn",
      "task_list",
      "tbox.mcp@docs",
    ]);
  });

  test.each([
    ["called", sampleUsage(9, { learn_site: 1 }), []],
    ["too new to judge", sampleUsage(9, {}, { learn_site: 1 }), []],
    ["on demand", sampleUsage(9, {}), chose("auto", "portal.learn")],
  ])("keeps the requirement of a toolset that is %s", (_case, usage, entries) => {
    const { suggestions, toolsets } = advise(sampleSnapshot({ entries }), usage);
    expect(suggestions.filter(({ toolset }) => toolset === "portal.web")).toEqual([]);
    expect(toolsets.find(({ id }) => id === "portal.web").keptFor).toEqual(["portal.learn"]);
  });
});

describe("cuts", () => {
  const snapshot = sampleSnapshot();
  const usage = sampleUsage(9, { task_add: 1 });
  const { suggestions } = advise(snapshot, usage);
  const tick = (...steps) => {
    let ticks = new Map();
    for (const [id, cut] of steps) {
      const target = suggestions.find((each) => each.id === id);
      ticks = withTick(ticks, suggestions, target, cut);
    }
    return tickedIn(suggestions, ticks);
  };
  const shown = (ticked) => ticked.map(({ id, cut }) => `${id} ${cut}`);

  test("the ticks show every cascade", () => {
    expect(shown(tick(["portal.web", "off"]))).toEqual(["portal.web off", "portal.learn off"]);
    expect(shown(tick(["portal.web", "auto"]))).toEqual(["portal.web auto"]);
    expect(shown(tick(["portal.web", "off"], ["portal.learn", undefined]))).toEqual([]);
    expect(shown(tick(["portal.web", "off"], ["portal.learn", "auto"]))).toEqual([
      "portal.web auto",
      "portal.learn auto",
    ]);
  });

  test("one plan masks exactly what is ticked", () => {
    const ticked = tick(["portal.learn", "off"], ["tbox.ext@lens", "auto"], ["task_list", "off"]);
    const { masked } = policyAfter(snapshot, planCuts(snapshot, usage, ticked).entries);
    expect(Object.fromEntries(masked)).toEqual({
      learn_site: "toolset",
      lens_symbols: "on-demand",
      lens_references: "on-demand",
      task_list: "rule",
    });
    const saved = [...masked.keys()].reduce((sum, name) => sum + snapshot.costOf(name), 0);
    expect(savingOf(snapshot, ticked)).toBe(
      saved - snapshot.costOf("toolbox") - "tbox.ext@lens lens_symbols lens_references ".length,
    );
  });

  test("refuses a cut that would reach a called tool", () => {
    const twins = sampleSnapshot({ tools: [...SAMPLE_TOOLS, sampleTool("Task_List")] });
    const refusal = planCuts(twins, sampleUsage(9, { Task_List: 2 }), tick(["task_list", "off"]));
    expect(refusal.message).toContain("also take away Task_List");
  });
});
