import { expect, test } from "vitest";
import { ANCHOR_TOOL } from "../../src/policy/tool.ts";
import { toolsExtension } from "../support/harness.ts";
import { barePi, importing, LISTENER } from "./probe.ts";

test("still needed: no event tells of a change of the active set", async () => {
  const pi = await (await barePi({ extensions: { listener: LISTENER } })).rpc();
  expect(await pi.evaluate("heard.splice(0)")).toContain("session_start");

  await pi.setActiveTools(["read"]);

  expect(await pi.activeTools()).toEqual(["read"]);
  expect(await pi.evaluate("heard")).toEqual([]);
});

test("still works: prepareLoadout runs within each change, and what it hides adds no byte", async () => {
  const code = `globalThis.seen = [];
    globalThis.add = (name) => registerTools(pi, [name]);
    pi.registerTool(anchorTool(({ declared }) => (seen.push(declared.map(({ name }) => name)), ["masked"])));`;
  const masked = { name: "masked", promptSnippet: "A snippet", promptGuidelines: ["A guideline."] };
  const probe = importing("anchorTool", "anchor.ts") + toolsExtension([masked], code);
  const pi = await (await barePi({ extensions: { probe } })).rpc();
  const seenWithin = (change) => pi.evaluate(`(seen.length = 0, ${change}, seen.at(-1))`);

  expect(await pi.activeTools()).toContain(ANCHOR_TOOL);
  expect(await seenWithin(`pi.setActiveTools(["read", "${ANCHOR_TOOL}"])`)).toEqual(["read", ANCHOR_TOOL]);
  expect(await seenWithin(`add("late")`)).toEqual(["read", ANCHOR_TOOL, "late"]);

  await pi.setActiveTools(["read", "masked", ANCHOR_TOOL]);
  const anchored = await pi.firstRequest();
  await pi.setActiveTools(["read"]);
  expect(anchored.raw).toBe((await pi.firstRequest()).raw);
});
