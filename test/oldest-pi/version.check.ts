import { expect, test } from "vitest";
import { createSandbox } from "../support/harness.ts";
import manifest from "./package.json" with { type: "json" };

test("the tests of this run get the pinned Pi", async () => {
  const { stdout } = await (await createSandbox()).run(["--version"]);
  expect(stdout.trim()).toBe(manifest.dependencies["@earendil-works/pi-coding-agent"]);
});
