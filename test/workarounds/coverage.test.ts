import { readdirSync } from "node:fs";
import { parse } from "node:path";
import { expect, test } from "vitest";
import { WORKAROUNDS } from "./probe.ts";

test("every workaround has a contract test of its name", () => {
  const tests = readdirSync(import.meta.dirname);
  expect(readdirSync(WORKAROUNDS).filter((file) => !tests.includes(`${parse(file).name}.test.ts`))).toEqual([]);
});
