import { join } from "node:path";
import { expect, test } from "vitest";
import { BUILT_IN_NAMES } from "../../src/policy/tool.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { PI_DIR } from "../support/sandbox.ts";
import { BUILT_INS } from "../support/toolbox.ts";

const RENDERER = join(PI_DIR, "examples/extensions/built-in-tool-renderer.ts");
const other = toolsExtension(["other_tool"]);
const toolsOf = async (pi) => (await pi.firstRequest()).tools.toSorted();
const builtInsAnd = (...names) => [...BUILT_INS, ...names].sort();

test("the names are those of Pi's own tools", async () => {
  const pi = await (await createSandbox({ bare: true })).rpc();
  expect((await pi.allTools()).map(({ name }) => name).filter((name) => !BUILT_IN_NAMES.has(name))).toEqual([]);
});

test.for([
  ["Pi's renderer example", {}, ["-e", RENDERER], "built-in-tool-renderer", []],
  [
    "an extension with other tools too",
    { mixed: toolsExtension(["bash", "mixed_tool"]) },
    [],
    "mixed",
    ["read", "edit", "write"],
  ],
])(
  "bulk commands leave the built-ins' names to %s, and naming it does not",
  async ([, extensions, args, name, left]) => {
    const sandbox = await createSandbox({ extensions: { other, ...extensions } });
    const pi = await sandbox.rpc(args);
    for (const [command, expected] of [
      ["all off", []],
      ["all auto", ["toolbox"]],
      ["solo +other", ["other_tool"]],
      ["focus +other", ["other_tool"]],
      ["tool * off", []],
    ]) {
      expect((await pi.command(`/tbox ${command}`)).text, command).toMatch(
        /Left (on|as they are).*bash|left as they are.*bash/,
      );
      await pi.reload();
      expect((await pi.prompt())[0].tools.toSorted(), command).toEqual(builtInsAnd(...expected));
      await pi.command("/tbox defaults restore");
    }
    await pi.command("/tbox focus +other");
    await pi.command("/tbox focus release");
    await pi.command("/tbox defaults save --global");
    expect((await sandbox.print([...args, "hi"])).requests[0].tools.toSorted()).toEqual(builtInsAnd("other_tool"));

    expect((await pi.command(`/tbox +${name} off`)).text).not.toContain("already");
    await pi.command("/tbox focus +other");
    expect(await toolsOf(pi)).toEqual([...left, "other_tool"].sort());
  },
);

test("a stored pattern leaves them too, whenever the extension arrives", async () => {
  const settings = {
    tbox: {
      toolRules: [
        { pattern: "*", enabled: false },
        { pattern: "Edit", enabled: false },
      ],
    },
  };
  const sandbox = await createSandbox({ extensions: { other }, settings });
  expect((await sandbox.print(["-e", RENDERER, "hi"])).requests[0].tools).toEqual(["read", "bash", "write"]);
});

test("why names the rule that switches off a tool which a bulk command left on", async () => {
  const pi = await (await createSandbox({ extensions: { mixed: toolsExtension(["bash", "mixed_tool"]) } })).rpc();
  await pi.command("/tbox all off");
  expect((await pi.command("/tbox why bash")).text).toMatch(/Because +it stands in for a tool of Pi's/);
  await pi.command("/tbox tool bash off");
  expect((await pi.command("/tbox why bash")).text).toMatch(/Because +the session tool rule "bash" sets it off/);
});
