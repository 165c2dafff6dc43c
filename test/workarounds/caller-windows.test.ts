import { expect, test, vi } from "vitest";
import { isCalledBy } from "../../src/pi/workarounds/caller.ts";

vi.mock("node:path", async (original) => (await original()).win32);
vi.mock("node:url", async (original) => {
  const { fileURLToPath } = await original();
  return { fileURLToPath: (url) => fileURLToPath(url, { windows: true }) };
});

const HOME = String.raw`C:\Users\José (2)\.pi`;

test.for([
  "at drop (file:///C:/Users/Jos%C3%A9%20(2)/.pi/lens/drop.mjs:1:2)",
  "at C:/Users/José (2)/.pi/lens/drop.ts:1:2",
  String.raw`at async Object.handler (c:\users\José (2)\.pi\lens\drop.js:1:2)`,
])("on Windows the caller is known from %s", (frame) => {
  const isCaller = isCalledBy(`Error\n    at run (node:internal/main:1:2)\n    ${frame}`);
  const calls = (name) => isCaller({ path: `${HOME}\\${name}\\index.ts`, origin: "top-level" });
  expect([calls("lens"), calls("len")]).toEqual([true, false]);
});
