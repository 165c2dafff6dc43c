import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Writer } from "../../src/pi/writer.ts";
import { isOff } from "../../src/policy/concealed.ts";
import { ENTRY, ownEntry } from "../../src/policy/entries.ts";
import { mayStay, toWake, unrecorded } from "../../src/policy/memory/queries.ts";
import { reduce } from "../../src/policy/memory/reduce.ts";
import { claimsIn, NO_MEMORY, standingOf } from "../../src/policy/memory/states.ts";
import { policyAfter } from "../../src/policy/plan.ts";
import { chose, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { sampleTool } from "../../stories/sample-tools.ts";

const TOOLS = ["a1", "a2", "b1", "b2"];
const toolsetOf = (tool) => `tbox.ext@${tool[0]}`;
const sourceOf = (tool) => ({ source: "auto", path: `/${tool[0]}.ts`, origin: "top-level" });
const untouched = sampleSnapshot({
  specs: [],
  tools: TOOLS.map((name) => sampleTool(name, { sourceInfo: sourceOf(name) })),
});

/** Pi's active set under the reducer, driven as the writer drives it. */
class World {
  policy = untouched;
  memory = NO_MEMORY;
  active = [];

  constructor(active) {
    this.set(active);
    this.start();
  }

  dispatch(event) {
    const before = structuredClone(this.memory);
    const next = reduce(this.memory, event);
    expect(this.memory).toEqual(before);
    this.memory = next;
  }

  set(tools) {
    this.active = [...new Set(tools)];
    this.dispatch({ type: "sawActive", tools: this.active });
  }

  start() {
    for (const type of ["started", "allStarted"]) {
      this.dispatch({ type, policy: this.policy, awake: new Set(this.active) });
      this.align();
    }
  }

  align({ repair, byUser = false } = {}) {
    const { memory, policy, active } = this;
    const removed = active.filter((name) => !mayStay(memory, policy, name));
    this.set([...active.filter((name) => !removed.includes(name)), ...toWake(memory, policy, new Set(active), repair)]);
    this.dispatch({ type: "wrote", policy, removed, byUser });
    this.policy = policyAfter(policy, [ownEntry(ENTRY.held, unrecorded(this.memory, policy, new Set(this.active)))]);
  }
}

const tool = fc.constantFrom(...TOOLS);
const step = fc.oneof(
  fc.record({ does: fc.constant("toggle"), tool, state: fc.constantFrom("on", "off", "auto") }),
  fc.record({ does: fc.constantFrom("ownerSleeps", "ownerWakes", "neighbourTakes", "neighbourAdds"), tool }),
  fc.record({ does: fc.constantFrom("sync", "resume") }),
);

test("whoever moves a tool, off stays off, dormant stays dormant, and on brings back the rest", async () => {
  const property = fc.property(fc.subarray(TOOLS), fc.array(step, { maxLength: 30 }), (initial, steps) => {
    const world = new World(initial);
    // What the owners want awake, and what neighbours have taken, kept here with no reducer.
    const [awake, taken] = [new Set(initial), new Set()];
    for (const { does, tool, state } of steps) {
      const [wasActive, isMasked] = [world.active.includes(tool), isOff(world.policy, tool)];
      if (does === "toggle") world.policy = policyAfter(world.policy, chose(state, toolsetOf(tool)));
      if (does === "ownerWakes" || does === "neighbourAdds") {
        world.set([...world.active, tool]);
        const wakes = does === "ownerWakes" && world.policy.ledger.held.get(tool) === "dormant";
        if (wakes) world.dispatch({ type: "ownerWrote", slept: [], woken: [tool] });
        if (wakes || !isMasked) awake.add(tool);
        taken.delete(tool);
      }
      if ((does === "ownerSleeps" || does === "neighbourTakes") && wasActive) {
        world.set(world.active.filter((name) => name !== tool));
        if (does === "ownerSleeps") world.dispatch({ type: "ownerWrote", slept: [tool], woken: [] });
        does === "ownerSleeps" ? awake.delete(tool) : taken.add(tool);
      }
      if (does === "resume") {
        world.memory = NO_MEMORY;
        world.set(world.active);
        world.start();
      }
      world.align({ repair: does === "sync" ? "all" : undefined, byUser: does === "toggle" });
      const isOn = (name) => !isOff(world.policy, name);
      if (does === "sync") for (const name of TOOLS.filter(isOn)) taken.delete(name);

      const wanted = TOOLS.filter((name) => isOn(name) && awake.has(name) && !taken.has(name));
      expect(world.active.filter((name) => name !== "toolbox").sort()).toEqual(wanted);
      expect(TOOLS.filter((name) => standingOf(world.memory, name) === "dormant")).toEqual(
        TOOLS.filter((name) => !awake.has(name)),
      );
      // Settled: callers skip their work while the memory is the same object.
      const { memory } = world;
      world.align();
      expect(world.memory).toBe(memory);
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 300 });
});

test("a feature gives back only the tools that it activated, also after a resume", () => {
  const wrote = (wanted, activated) => ({ type: "featureWrote", feature: "f", wanted, activated });
  const restored = (recorded) => ({ type: "featureRestored", feature: "f", recorded });
  const owned = (...events) => claimsIn(events.reduce(reduce, NO_MEMORY), "f", "claimed", "inherited");
  expect(owned(wrote(["grep", "ls"], ["grep"]))).toEqual(["grep"]);
  expect(owned(wrote(["grep", "ls"], ["grep"]), restored([]), wrote(["grep", "ls"], []))).toEqual(["grep"]);
  expect(owned(restored(["find"]))).toEqual(["find"]);
  expect(owned(restored(["find"]), wrote([], []))).toEqual([]);
});

test("a tool that its owner put to sleep is awake again once Pi shows it, even in the set that it showed last", () => {
  const writer = new Writer({});
  writer.notice(["a1"]);
  writer.dispatch({ type: "ownerWrote", slept: ["a1"], woken: [] });
  expect(standingOf(writer.memory, "a1")).toBe("dormant");
  writer.notice(["a1"]);
  expect(standingOf(writer.memory, "a1")).toBe("awake");
});
