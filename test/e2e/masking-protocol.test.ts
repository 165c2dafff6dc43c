import { describe, expect, test } from "vitest";
import { createSandbox, maskingExtension, toolsExtension } from "../support/harness.ts";

const toolsets = [
  { id: "portal.web", tools: ["browse"], persistKey: "portal:web", emitMemberEvents: true },
  { id: "portal.learn", tools: ["learn"], requires: ["portal.web", "not.installed"] },
  { id: "portal.rare", tools: ["rare"], defaultEnabled: false },
];
const extra = async (pi) => (await pi.prompt())[0].tools.slice(4).sort();

describe.for([
  [1, "extensions"],
  [2, "extensionsBefore"],
] as const)("with a v%i copy in %s", ([version, place]) => {
  test("each side hears and follows the other", async () => {
    const sandbox = await createSandbox({ [place]: { portal: maskingExtension({ version, toolsets }) } });
    const pi = await sandbox.rpc();
    await pi.waitForStatus("● tbox 1 masked");
    const changes = () => sandbox.maskingEvents().filter(({ event }) => event === "changed");
    const heardAtStart = changes().length;

    expect((await pi.command("/tbox +web off")).text).toContain("Also off (they require it): portal.learn");
    expect(changes().slice(heardAtStart)).toMatchObject([
      { id: "portal.web", enabled: false },
      { id: "portal.web", enabled: false, member: "browse" },
      { id: "portal.learn", enabled: false },
    ]);
    expect(await pi.entries("portal:web")).toMatchObject([{ data: { enabled: false } }]);
    expect(JSON.parse((await pi.command(`/mask-v${version} state`)).text)["portal.learn"]).toBe(false);
    expect(await extra(pi)).toEqual([]);

    const painted = pi.statuses().length;
    await pi.command(`/mask-v${version} on portal.learn`);
    await pi.waitForStatus("● tbox 1 masked");
    expect(pi.statuses().slice(painted)).toEqual(["● tbox 1 masked"]);
    expect(await extra(pi)).toEqual(["browse", "learn"]);

    await pi.command("/tbox +rare on");
    await pi.command(`/mask-v${version} names portal.learn learn browse`);
    await pi.command(`/mask-v${version} off portal.learn`);
    await pi.reload();
    expect(await extra(pi)).toContain("rare");
    expect(pi.errors()).toEqual([]);
  });
});

test("a listener may toggle from inside our event", async () => {
  const companion = `pi.events.on("toolset:changed", ({ id, enabled, member }) => {
    if (id === "portal.web" && !member) pi.appendEntry("toolset-state:tbox.ext@lens", { enabled });
  });`;
  const extensions = { portal: maskingExtension({ version: 2, toolsets }, companion), lens: toolsExtension(["zoom"]) };
  const pi = await (await createSandbox({ extensions })).rpc();
  await pi.command("/tbox +portal.web off");
  expect(await pi.activeTools()).not.toContain("zoom");
});

test("a cycle is refused whole", async () => {
  const cyclic = [
    { id: "a", tools: ["one"], requires: ["b"] },
    { id: "b", tools: ["two"], requires: ["a"] },
  ];
  const pi = await (
    await createSandbox({ extensions: { portal: maskingExtension({ version: 2, toolsets: cyclic }) } })
  ).rpc();
  const before = await pi.entries();
  expect(await pi.command("/tbox +a off")).toMatchObject({
    level: "error",
    text: expect.stringContaining("a → b → a"),
  });
  expect(await pi.entries()).toEqual(before);
  expect(await extra(pi)).toEqual(["one", "two"]);
});

test("one command is one setActiveTools and one repaint", async () => {
  const many = Array.from({ length: 30 }, (_, index) => ({ id: `set${index}`, tools: [`tool${index}`] }));
  const counter = `pi.registerTool({ name: "counter", label: "", description: "", parameters: { type: "object", properties: {} },
    execute() {}, prepareLoadout: () => record("loadout", 1) });`;
  const kept = [{ id: "kept", names: ["counter"] }];
  const portal = maskingExtension(
    {
      version: 1,
      toolsets: [...many.map((set) => ({ ...set, requires: set.id === "set0" ? [] : ["set0"] })), ...kept],
    },
    counter,
  );
  const sandbox = await createSandbox({ extensions: { portal } });
  const pi = await sandbox.rpc();
  await pi.waitForStatus("○ tbox");
  const writes = sandbox.journal("loadout").length;

  await pi.command("/tbox +set0 off");
  await pi.waitForStatus("masked");
  expect(sandbox.journal("loadout").length - writes).toBe(1);
  expect(pi.statuses()).toEqual(["○ tbox", "● tbox 30 masked"]);
  expect(await pi.entries("tbox-change")).toHaveLength(1);
});

test("registry entries that are malformed or throw are passed over", async () => {
  const odd = toolsExtension(
    ["zoom"],
    `globalThis.__piToolMaskingRegistry = new Map([
      ["a", null],
      ["b", { spec: { id: " ", names: new Set(["zoom"]) } }],
      ["c", { get spec() { throw new Error("stale"); } }],
    ]);`,
  );
  const pi = await (await createSandbox({ extensions: { odd } })).rpc();
  expect((await pi.command("/tbox all off")).text).toMatch(/^Turned off: odd\n/);
  expect((await pi.prompt())[0].tools).toEqual(["read", "bash", "edit", "write"]);
  expect(pi.errors()).toEqual([]);
});
