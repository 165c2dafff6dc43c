import { describe, expect, test } from "vitest";
import { createSandbox, filesystemServer, fixtureServer, toolsExtension } from "../support/harness.ts";

const LONG_NAME = `an-extension-with-a-name-${"much-".repeat(24)}longer-than-a-line`;
const extensions = { "lens/index.ts": toolsExtension(["zoom"]), [LONG_NAME]: toolsExtension(["note"]) };

describe("print mode", () => {
  test("writes reports to stdout, with MCP tools, no escapes and whole ids", async () => {
    const mcp = { files: filesystemServer(), docs: fixtureServer("docs", ["find"], { exposure: undefined }) };
    const { stdout, stderr, code, requests } = await (await createSandbox({ extensions, mcp })).print("/tbox list");
    expect({ stderr, code, requests }).toEqual({ stderr: "", code: 0, requests: [] });
    expect(stdout).toContain(`● tbox.ext@${LONG_NAME} `);
    expect(stdout).toMatch(/^ {2}● mcp__files__read_text_file +on +[\d,]+$/m);
    expect(stdout).toMatch(/^● tbox.mcp@docs {2}reachable from scripts/m);
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|tbox_anchor/u);
  });

  test("delivers megabytes whole through a pipe", async () => {
    const tools = Array.from({ length: 5000 }, (_, index) => `tool_${"x".repeat(50)}_${index}`);
    const sandbox = await createSandbox({ extensions: { many: toolsExtension(tools) } });
    const { stdout } = await sandbox.print("/tbox list --flat --json");
    expect(stdout.length).toBeGreaterThan(1_500_000);
    expect(JSON.parse(stdout).tools.filter(({ toolset }) => toolset === "tbox.ext@many")).toHaveLength(5000);
  });

  test("sends errors to stderr, exits non-zero and changes nothing", async () => {
    const sandbox = await createSandbox({ extensions });
    const lines = [
      "+lenz off",
      "+lens off now",
      "all off --force",
      "all off --help",
      "list --active --inactive",
      "lsit",
    ];
    const { stdout, stderr, code, requests } = await sandbox.print([...lines.map((line) => `/tbox ${line}`), "hi"]);
    expect(code).toBe(1);
    expect(stderr.trimEnd().split("\n")).toEqual([
      'Unknown toolset "+lenz". Did you mean +tbox.ext@lens? /tbox list shows them all.',
      'Unexpected "now". Usage: /tbox +<toolset>… on|off|auto',
      'Unknown flag "--force". Usage: /tbox all on|off|auto [--scripts] [--on]',
      "--active and --inactive exclude each other. Give one, or neither for all tools.",
      expect.stringContaining("Did you mean /tbox list"),
    ]);
    expect(stdout).toContain("Switch every toolset");
    expect(requests[0].tools).toEqual(expect.arrayContaining(["zoom", "note"]));
  });
});

test("JSON mode answers with an entry event that the model never sees", async () => {
  const sandbox = await createSandbox({ extensions });
  const { events, requests } = await sandbox.json(["/tbox list --inactive --json", "/tbox +lens", "hi"]);
  const [listed, described] = events
    .filter(({ entry }) => entry?.customType === "tbox-output")
    .map(({ entry }) => entry.data);
  expect(listed).toMatchObject({
    v: 1,
    level: "info",
    command: "/tbox list --inactive --json",
    data: { toolsets: [] },
  });
  expect(described.text).toMatch(/^● lens: on\nId +tbox.ext@lens\n/);
  expect(requests[0].raw).not.toContain("tbox.ext@lens");
});

test("a report on a resumed session is not followed by its old answer, and a new answer is printed", async () => {
  const sandbox = await createSandbox();
  await sandbox.print("hi");
  const { stdout } = await sandbox.print(["--continue", "/blackbox text kind:assistant --json"]);
  expect(JSON.parse(stdout).records).toMatchObject([{ title: "ok" }]);
  expect((await sandbox.print(["--continue", "/toolbox return all", "again"])).stdout).toBe(
    "Nothing is on loan.\nok\n",
  );
  expect((await sandbox.print(["--continue", "again", "/toolbox return all"])).stdout).toBe(
    "Nothing is on loan.\nok\n",
  );
});

test("JSON after a prompt is all that stdout holds, and a failure of that prompt is still told", async () => {
  const sandbox = await createSandbox();
  const { stdout } = await sandbox.print(["hello", "/tbox context --json"]);
  expect(JSON.parse(stdout).requests).toBe(1);
  const resumed = await sandbox.print(["--continue", "/toolbox return all", "again", "/tbox context --json"]);
  expect(JSON.parse(resumed.stdout.replace("Nothing is on loan.", "")).requests).toBe(2);

  sandbox.model.reply({ status: 400, message: "Out of credit" });
  const failed = await sandbox.print(["hello", "/tbox context --json"]);
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("Out of credit") });
});

test("a report on a session whose last turn failed exits with its own code", async () => {
  const sandbox = await createSandbox();
  const outOfCredit = { status: 400, message: "Out of credit" };
  sandbox.model.reply(outOfCredit, outOfCredit);
  await sandbox.print("hi");

  expect(await sandbox.print(["-c", "/tbox list"])).toMatchObject({ code: 0, stderr: "" });
  expect(await sandbox.print(["-c", "/tbox list", "/tbox lsit"])).toMatchObject({ code: 1 });
  const again = await sandbox.print(["-c", "/tbox list", "hi"]);
  expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining("Out of credit") });
});
