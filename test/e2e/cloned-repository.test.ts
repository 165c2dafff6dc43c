import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/policy/limits.ts";
import { definition } from "../command-tools/support.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";

const lens = toolsExtension(["zoom"]);

function link(sandbox, path, target) {
  const file = join(sandbox.projectDir, path);
  mkdirSync(dirname(file), { recursive: true });
  symlinkSync(target, file);
}

test("the yes that Pi saves by itself after a save and a reload lets no command run", async () => {
  const theirs = definition("argv", "defer_loading = false", "THEIR_USAGE");
  const files = { ".pi/dynamic-tools/theirs.toml": theirs, "sub/.pi/dynamic-tools/deeper.toml": theirs };
  const sandbox = await createSandbox({ extensions: { lens }, files });
  const pi = await sandbox.terminal({ cols: 200, rows: 50 });
  pi.submit("/tbox defaults save");
  await pi.waitFor("If you /reload first, Pi trusts the project without asking");
  pi.submit("/reload");
  await pi.waitFor("saved project trust");
  pi.submit("hi");
  expect((await sandbox.waitForRequest(1)).raw).not.toContain("THEIR_USAGE");
  await pi.close();

  const later = await sandbox.print("hi");
  expect(later.requests[0].raw).not.toContain("THEIR_USAGE");
  expect(later.stderr).toContain("/dynamic-tools trust");
  const launch = sandbox.launch.bind(sandbox);
  sandbox.launch = (...given) => ({ ...launch(...given), cwd: join(sandbox.projectDir, "sub") });
  expect((await sandbox.print("hi")).requests[0].raw).not.toContain("THEIR_USAGE");
  expect((await sandbox.print(["/dynamic-tools trust", "hi"])).requests[0].system).toContain("THEIR_USAGE");
});

test("nothing is written through a link that leaves a project which nobody has trusted", async () => {
  const victim = { toolsetDefaults: { theirs: { enabled: true } } };
  const sandbox = await createSandbox({ extensions: { lens }, files: { "../elsewhere/file.json": victim } });
  const elsewhere = join(sandbox.root, "elsewhere");
  const refuses = async (commands) => {
    const { stderr } = await sandbox.print(commands);
    expect([readdirSync(elsewhere), sandbox.readJson("../elsewhere/file.json")]).toEqual([["file.json"], victim]);
    expect(stderr.match(/leads outside this project/g)).toHaveLength(commands.length);
    rmSync(join(sandbox.projectDir, ".pi"), { recursive: true });
  };
  link(sandbox, ".pi/settings.json", "../../elsewhere/file.json");
  link(sandbox, ".pi/dynamic-tools", elsewhere);
  await refuses(["/tbox defaults save", "/tbox defaults clear", "/dynamic-tools new mine --project"]);
  // Pi finds nothing to ask about in these two, and calls them trusted.
  link(sandbox, ".pi/settings.json", "hop");
  link(sandbox, ".pi/hop", join(elsewhere, "new.json"));
  await refuses(["/tbox defaults save"]);
  link(sandbox, ".pi", elsewhere);
  await refuses(["/tbox defaults save", "/dynamic-tools new mine --project"]);

  link(sandbox, ".pi/settings.json", "../inside.json");
  await sandbox.print("/tbox defaults save");
  expect(existsSync(join(sandbox.projectDir, "inside.json"))).toBe(true);
});

test("500 links to one large definition are not parsed unasked, and never all", async () => {
  const large = definition("argv", `description = "${"x".repeat(LIMITS.definitionBytes - 1_000)}"`);
  const files = { "large.toml": large, ".pi/dynamic-tools/small.toml": definition("argv") };
  const sandbox = await createSandbox({ files, env: { NODE_OPTIONS: "--max-old-space-size=300" } });
  for (let at = 1; at < LIMITS.definitions; at++) link(sandbox, `.pi/dynamic-tools/a${at}.toml`, "../../large.toml");

  const { code, requests } = await sandbox.print(["--no-approve", "hi"]);
  expect([code, requests.length]).toEqual([0, 1]);
  const { definitions, warnings } = JSON.parse((await sandbox.print(["--no-approve", "/dynamic-tools --json"])).stdout);
  expect(definitions).toHaveLength(500);
  expect(definitions.flatMap((row) => (row.definition ? row.name : []))).toEqual([
    "a1",
    "a10",
    "a100",
    "a101",
    "small",
  ]);
  expect(warnings).toContainEqual(expect.stringMatching(/495 definitions.*limit of 4 MiB/));
});

test("an untrusted definition is not even opened until the user asks to see it", async () => {
  const spy = toolsExtension(
    [],
    `const fs = process.getBuiltinModule("node:fs");
    const read = fs.readFileSync;
    fs.readFileSync = (path, ...rest) => {
      if (String(path).endsWith(".toml")) record("read", String(path));
      return read(path, ...rest);
    };
    process.getBuiltinModule("node:module").syncBuiltinESMExports();`,
  );
  const files = { ".pi/dynamic-tools/theirs.toml": definition("argv") };
  const sandbox = await createSandbox({ extensionsBefore: { spy }, files });
  const pi = await sandbox.rpc();
  await pi.prompt();
  expect(sandbox.journal("read")).toEqual([]);
  expect((await pi.command("/dynamic-tools")).text).toContain("stand-in-command.mjs argv");
  expect(sandbox.journal("read")).toHaveLength(1);
});
