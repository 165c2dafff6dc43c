import { expect, test } from "vitest";
import { createSandbox, fixtureServer } from "../support/harness.ts";
import { resultOf, script } from "../support/toolbox.ts";

const page = (name) => ({ name, description: `Find a page of ${name}.\nIt has a second line.` });
// So many that api() gives their names alone.
const many = Array.from({ length: 80 }, (_, at) => page(at === 5 ? "secret" : `shelf${at}`));
const mcp = {
  vault: fixtureServer("vault", [page("secret")], { exposure: "codemode" }),
  docs: fixtureServer("docs", [page("secret"), page("open")], { exposure: "codemode" }),
  big: fixtureServer("big", many, { exposure: "codemode" }),
};
const LOOKUPS = [
  "ALL_TOOLS.map(({ name }) => name).join()",
  "await searchTools('secret open')",
  "[await describeTool('mcp__vault__secret'), await describeTool('mcp__docs__open')]",
  "[await describeNamespace('vault'), await describeNamespace('docs')]",
  // Pi 1.6 has no api().
  ...["'vault', 'docs'", "{ query: 'secret open page' }", "'secret', 'open'", "'big', 'open'"].map(
    (args) => `typeof api === "function" ? await api(${args}) : ["secret", "mcp__docs__open"][Number(OFF)]`,
  ),
];

test("codemode's lookups show what is off, unless we shadow them, and a script runs as it did", async () => {
  const sandbox = await createSandbox({ mcp });
  const pi = await sandbox.rpc();
  for (const server of Object.keys(mcp)) await pi.waitForTool(`mcp__${server}__secret`);
  const look = async (isOff) => {
    sandbox.model.reply(...LOOKUPS.map((code) => script(`return ${code.replace("OFF", isOff)}`)));
    return (await pi.prompt()).slice(1).map((request) => resultOf(request).replace(/"secret open page"/, ""));
  };
  for (const text of await look(false)) expect(text).toContain("secret");
  await pi.command("/tbox +vault off");
  await pi.command("/tbox tool *secret off");
  for (const text of await look(true))
    expect([/secret|vault/.test(text), text.includes("mcp__docs__open")], text).toEqual([false, true]);

  const code = '// @options: {"timeout_ms": 50000}\nconst api = 1;\nthrow new Error("line three"); // ALL_TOOLS';
  sandbox.model.reply(script(code));
  const [, request] = await pi.prompt();
  expect(resultOf(request)).toMatch(/line three\s+at .*codemode.js:3:/);
  expect(request.raw).not.toContain("globalThis");
});
