import { expect, test } from "vitest";
import { extensions, extras, GLOBAL, GROUPS, pins, sent } from "../support/fixtures/groups.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";

const LUMP = "tbox.tool@auto";
const OLD_TASKS = "tbox.tool@npm:pi-tasks@0.9.0";

/** Loose extensions, and an npm package that has been updated since pi-tbox stored its id. */
function sandboxWith({ settings = {}, files = {} }) {
  const folder = "../agent/npm/node_modules/pi-tasks";
  return createSandbox({
    extensions: extensions(1),
    settings: { packages: ["npm:pi-tasks@1.0.0"], ...settings },
    files: {
      [`${folder}/package.json`]: { name: "pi-tasks", version: "1.0.0", pi: { extensions: ["./index.ts"] } },
      [`${folder}/index.ts`]: toolsExtension(["todo"]),
      ...files,
    },
  });
}

function sessionOf(cwd, entries) {
  const timestamp = "2026-01-01T00:00:00.000Z";
  const message = { type: "message", message: { role: "user", content: "hello", timestamp: 0 } };
  const branch = [message, ...entries.map(([customType, data]) => ({ type: "custom", customType, data }))];
  const lines = [
    { type: "session", version: 3, id: "0198a000-0000-7000-8000-000000000000", timestamp, cwd },
    ...branch.map((entry, index) => ({
      ...entry,
      id: `e${index}`,
      parentId: index ? `e${index - 1}` : null,
      timestamp,
    })),
  ];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

test("groups with lumped and versioned ids work, and keep those ids until one of their toolsets leaves", async () => {
  const sandbox = await sandboxWith({ files: { [GROUPS]: { old: { toolsets: [LUMP, OLD_TASKS, "tbox.tool@cli"] } } } });
  const pi = await sandbox.rpc();
  await pi.command("/tbox old off");
  expect(await sent(pi)).toEqual(["learn", "search"]);
  await pi.command("/tbox focus old");
  expect(await sent(pi)).toEqual(["jot", "todo", "zoom"]);

  await pi.command("/tbox group old add +portal.web +lens +tasks");
  expect(sandbox.readJson(GROUPS).old.toolsets).toEqual([LUMP, OLD_TASKS, "tbox.tool@cli", "portal.web"]);
  await pi.command("/tbox group old drop +lens +tasks");
  expect(sandbox.readJson(GROUPS).old.toolsets).toEqual(["tbox.tool@cli", "portal.web", "tbox.ext@notes"]);
});

test("pins with lumped and versioned ids apply, and a save can overrule them", async () => {
  const sandbox = await sandboxWith({ settings: { toolsetDefaults: pins({ [LUMP]: false, [OLD_TASKS]: false }) } });
  const pi = await sandbox.rpc();
  expect(await sent(pi)).toEqual(["learn", "search"]);
  expect((await pi.command("/tbox defaults")).text).not.toContain("missing");
  for (const line of ["+lens on", "+tasks on", "defaults save --global"]) await pi.command(`/tbox ${line}`);
  expect(sandbox.readJson(GLOBAL).toolsetDefaults).toEqual(
    pins({ [LUMP]: false, "tbox.ext@lens": true, "tbox.ext@notes": false }),
  );
  await pi.newSession();
  expect(await sent(pi)).toEqual(["learn", "search", "todo", "zoom"]);
});

test("sessions resume with their toggles and their focus", async () => {
  const sandbox = await sandboxWith({});
  const toggles = [LUMP, OLD_TASKS, "portal.learn"].map((id) => [`toolset-state:${id}`, { enabled: false }]);
  const toggled = sandbox.write("toggled.jsonl", sessionOf(sandbox.projectDir, toggles));
  expect(extras((await sandbox.print(["--session", toggled, "hi"])).requests[0])).toEqual(["search"]);

  const focus = [
    ["tbox-focus-state", { unit: "group:old" }],
    ["toolset-resolution-mode", { mode: "allowlist", allowlist: [OLD_TASKS, "portal.web"] }],
  ];
  const focused = sandbox.write("focused.jsonl", sessionOf(sandbox.projectDir, [...toggles, ...focus]));
  const pi = await sandbox.rpc(["--session", focused]);
  expect(await sent(pi)).toEqual(["search", "todo"]);
  expect((await pi.command("/tbox all on")).text).toContain("group:old");
  await pi.command("/tbox focus off");
  expect(await sent(pi)).toEqual(["jot", "learn", "search", "todo", "zoom"]);
});
