import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isOff } from "../../src/policy/concealed.ts";
import { toWake } from "../../src/policy/memory/queries.ts";
import { reduce } from "../../src/policy/memory/reduce.ts";
import { NO_MEMORY } from "../../src/policy/memory/states.ts";
import { policyAfter } from "../../src/policy/plan.ts";
import { planFocus, planRelease, planRestore } from "../../src/policy/plans/focus.ts";
import { planAll, planSolo, planToggle } from "../../src/policy/plans/toggle.ts";
import { planToolRules } from "../../src/policy/plans/tool-rule.ts";
import { findCycle } from "../../src/policy/requires.ts";
import { Refusal } from "../../src/util/refusal.ts";
import { chose, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { sampleSpec, sampleTool } from "../../stories/sample-tools.ts";

// top → middle → base, and one that stands alone.
const REQUIRES = { top: ["middle"], middle: ["base", "absent"], base: [], alone: [] };
const IDS = Object.keys(REQUIRES);
const world = (entries = []) =>
  sampleSnapshot({
    entries,
    tools: IDS.map((id) => sampleTool(`${id}_tool`)),
    specs: IDS.map((id) => sampleSpec(id, [`${id}_tool`], { requires: REQUIRES[id] })),
  });
const states = (policy) => IDS.map((id) => policy.decisions.get(id).state).join(" ");
const toolset = (policy, id) => policy.catalog.toolsets.get(id);

describe("cascades", () => {
  test.for([
    ["base off pushes out dependents", [], "base", "off", "off off off on"],
    ["top on pulls in requirements", chose("off", ...IDS), "top", "on", "on on on off"],
    [
      "on leaves an on-demand requirement",
      [...chose("off", ...IDS), ...chose("auto", "middle")],
      "top",
      "on",
      "on auto on off",
    ],
    ["auto raises an off requirement", chose("off", "top", "middle"), "top", "auto", "auto auto on on"],
    ["auto never touches dependents", [], "base", "auto", "on on auto on"],
  ])("%s", ([, entries, id, state, expected]) => {
    const policy = world(entries);
    expect(states(policyAfter(policy, planToggle(policy, [toolset(policy, id)], state).entries))).toBe(expected);
  });

  test("a toggle that moves nothing writes nothing", () => expect(planAll(world(), "on").entries).toEqual([]));

  test("a long chain is no cycle, until it is closed", () => {
    const chain = (last) =>
      new Map(Array.from({ length: 20_000 }, (_, n) => [`${n}`, { requires: [n < 19_999 ? `${n + 1}` : last] }]));
    expect(findCycle(chain("end"), new Set(chain("end").keys()))).toBeUndefined();
    expect(findCycle(chain("19998"), new Set(chain("end").keys()))).toEqual(["19998", "19999", "19998"]);
  });
});

describe("any sequence of commands", () => {
  const id = fc.constantFrom(...IDS);
  const state = fc.constantFrom("on", "off", "auto");
  const planner = fc.oneof(
    fc.tuple(id, state).map(
      ([id, state]) =>
        (policy) =>
          planToggle(policy, [toolset(policy, id)], state),
    ),
    state.map((state) => (policy) => planAll(policy, state)),
    id.map((id) => (policy) => planSolo(policy, [toolset(policy, id)])),
    id.map((id) => (policy) => planFocus(policy, { label: id, ids: [id] })),
    fc.tuple(id, fc.boolean()).map(
      ([id, enabled]) =>
        (policy) =>
          planToolRules(policy, [`${id[0]}*`], enabled),
    ),
    fc.constantFrom(planRelease, planRestore),
  );

  test("replays to the live state, keeps requirements met, and needs one write to settle", async () => {
    await fc.assert(
      fc.property(fc.array(planner, { maxLength: 25 }), (planners) => {
        let policy = world();
        const written = [];

        let active = IDS.map((id) => `${id}_tool`);
        let memory = reduce(NO_MEMORY, { type: "sawActive", tools: active });
        for (const plan of planners.values().map((planner) => planner(policy))) {
          if (plan instanceof Refusal) {
            expect(policy.ledger.focus).toBeDefined();
            continue;
          }
          written.push(...plan.entries);
          policy = policyAfter(policy, plan.entries);
          const { true: removed = [], false: kept = [] } = Object.groupBy(active, (name) => isOff(policy, name));
          active = [...kept, ...toWake(memory, policy, new Set(active), plan.repair)];
          memory = reduce(memory, { type: "wrote", policy, removed, byUser: true });

          expect(active.filter((name) => name !== "toolbox").sort()).toEqual(
            [...policy.catalog.tools.keys()].filter((name) => !isOff(policy, name)).sort(),
          );
          expect(toWake(memory, policy, new Set(active), "all")).toEqual([]);
          expect(states(policy)).not.toMatch(/^(on|auto) off|^\w+ (on|auto) off/);
        }
        expect(states(world(written))).toBe(states(policy));
        expect(world(written).masked).toEqual(policy.masked);
      }),
      { seed: 3, numRuns: 200 },
    );
  });
});
