import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi, importing } from "./probe.ts";

async function printWith(statements) {
  const code = `pi.registerCommand("say", { async handler(_line, ctx) { ${statements} } });`;
  const probe = importing("writeWhole", "stdout.ts") + toolsExtension([], code);
  return (await barePi({ extensions: { probe } })).print("/say");
}

test("still needed: print mode shows no notice, and sends process.stdout.write to stderr", async () => {
  const result = await printWith(`ctx.ui.notify("noticed"); process.stdout.write("written");`);
  expect(result).toMatchObject({ code: 0, stdout: "", stderr: "written" });
});

test("still works: the inherited write delivers megabytes whole", async () => {
  const { code, stdout, stderr } = await printWith(`await writeWhole(process.stdout, "é".repeat(2_000_000));`);
  expect({ code, stderr, length: stdout.length }).toEqual({ code: 0, stderr: "", length: 2_000_000 });
});
