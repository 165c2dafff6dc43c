import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi } from "./probe.ts";

const probe = toolsExtension(["masked"], "globalThis.add = (name) => registerTools(pi, [name]);");

test("still needed and still works: under --tools a registration wakes listed tools, at once and only once", async () => {
  const pi = await (await barePi({ extensions: { probe } })).rpc(["--tools", "read,masked,late"]);
  await pi.setActiveTools(["read"]);

  const woken = await pi.evaluate(`[add("late"), pi.getActiveTools(), pi.setActiveTools(["read", "late"])][1]`);

  expect(woken.toSorted()).toEqual(["late", "masked", "read"]);
  expect((await pi.prompt())[0].tools).toEqual(["read", "late"]);
});
