import { expect, test } from "vitest";
import { createSandbox, toolsExtension } from "../support/harness.ts";

test("a flag in a Blackbox query or path is a flag, unless it follows --", async () => {
  const pi = await (await createSandbox()).rpc();
  await pi.command("/blackbox mark Never push --force");
  for (const line of ["text --nope", "text push --nope", "export --nope"]) {
    const refusal = { level: "error", text: expect.stringContaining('Unknown flag "--nope"') };
    expect.soft(await pi.command(`/blackbox ${line}`), line).toMatchObject(refusal);
  }
  expect.soft((await pi.command("/blackbox text push --help")).text).toContain("Print the latest 30");
  const { query, matches } = JSON.parse((await pi.command("/blackbox text --json push -- --force")).text);
  expect({ query, matches }).toEqual({ query: "push --force", matches: 1 });
});

test("a group's members start no line of a reply, and its name is counted in characters", async () => {
  const files = { "../agent/pi-tbox/groups.json": { odd: { toolsets: ["tbox.ext@lens", "gone\nFORGED"] } } };
  const pi = await (await createSandbox({ files, extensions: { lens: toolsExtension(["zoom"]) } })).rpc();
  for (const line of ["group list", "group odd", "odd off", "focus odd", "group odd add +lens", "group odd remove"])
    expect.soft((await pi.command(`/tbox ${line}`)).text, line).toContain("gone FORGED");

  expect((await pi.command(`/tbox group ${"𠮷".repeat(100)} add +lens`)).text).toContain("Created");
  expect((await pi.command(`/tbox group ${"𠮷".repeat(101)} add +lens`)).text).toContain("at most 100 characters");
});
