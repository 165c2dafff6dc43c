import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createSandbox, fixtureServer, maskingExtension, toolsExtension } from "../support/harness.ts";

const TOOLSETS = {
  "portal.web": ["web_search", "web_fetch"],
  "portal.learn": ["learn_site"],
  "portal.rare": ["rare_tool"],
  "tbox.ext@lens": ["lens_zoom", "lens_pan"],
  "tbox.ext@notes": ["notes_add"],
  "tbox.mcp@srv": ["mcp__srv__get", "mcp__srv__put"],
};
const IDS = Object.keys(TOOLSETS);
const TOOLS = Object.values(TOOLSETS).flat();
const DEFAULTS = Object.fromEntries(
  IDS.map((id) => [id, ["portal.rare", "tbox.ext@notes"].includes(id) ? "off" : "on"]),
);
const withRequired = (id) => (id === "portal.learn" ? [id, "portal.web"] : [id]);

/** The rule in docs/concepts.md, written again with none of the product's code. */
const rule = {
  initial: { states: DEFAULTS, focus: undefined, rules: [], loans: [] },
  declared({ states, focus, rules, loans }) {
    const isRuledOut = (tool) =>
      rules.findLast(([pattern]) => new RegExp(`^${pattern.replace("*", ".*")}$`).test(tool))?.[1] === "off";
    const allows = (id, tool) =>
      focus ? focus.includes(id) : states[id] === "on" || (states[id] === "auto" && loans.includes(tool));
    const tools = IDS.flatMap((id) => TOOLSETS[id].filter((tool) => allows(id, tool) && !isRuledOut(tool)));
    const lends = !focus && Object.values(states).includes("auto");
    return ["read", "bash", "edit", "write", ...tools, ...(lends ? ["toolbox"] : [])].sort();
  },
  set(world, changes) {
    if (world.focus) return world;
    const states = { ...world.states, ...changes };
    const loans = world.loans.filter((tool) => states[IDS.find((id) => TOOLSETS[id].includes(tool))] === "auto");
    return { ...world, states, loans };
  },
  toggle(world, id, state) {
    const changes = { [id]: state };
    if (id === "portal.web" && state === "off") changes["portal.learn"] = "off";
    if (id === "portal.learn" && state !== "off" && world.states["portal.web"] === "off") changes["portal.web"] = state;
    return rule.set(world, changes);
  },
  only: (kept, state = "on") => Object.fromEntries(IDS.map((id) => [id, kept.includes(id) ? state : "off"])),
};

const command = (line, next) => ({ name: line, run: ({ pi }) => pi.command(line), next });
const unchanged = (world) => world;
const id = fc.constantFrom(...IDS);
const state = fc.constantFrom("on", "off", "auto");
const toggle = fc
  .tuple(id, state)
  .map(([id, state]) => command(`/tbox +${id} ${state}`, (world) => rule.toggle(world, id, state)));

const steps = fc.oneof(
  { weight: 5, arbitrary: toggle },
  state.map((state) => command(`/tbox all ${state}`, (world) => rule.set(world, rule.only(IDS, state)))),
  id.map((id) => command(`/tbox solo +${id}`, (world) => rule.set(world, rule.only(withRequired(id))))),
  id.map((id) => command(`/tbox focus +${id}`, (world) => ({ ...world, focus: withRequired(id), loans: [] }))),
  fc.constantFrom(
    command("/tbox focus off", (world) => (world.focus ? rule.initial : world)),
    command("/tbox defaults restore", () => rule.initial),
  ),
  {
    weight: 2,
    arbitrary: fc.constant(
      command("/tbox focus release", (world) =>
        world.focus ? { ...world, focus: undefined, states: rule.only(world.focus) } : world,
      ),
    ),
  },
  fc
    .tuple(fc.constantFrom("web_*", "lens_zoom", "mcp__srv__p*", "*"), fc.constantFrom("on", "off"))
    .map(([pattern, state]) =>
      command(`/tbox tool ${pattern} ${state}`, (world) =>
        world.focus ? world : { ...world, rules: [...world.rules, [pattern, state]] },
      ),
    ),
  fc.constantFrom("on", "off").map((state) => ({
    name: `a masking copy turns portal.rare ${state}`,
    applies: (world) => !world.focus && world.states["portal.rare"] !== "auto",
    run: ({ pi }) => pi.command(`/mask-v1 ${state} portal.rare`),
    next: (world) => rule.toggle(world, "portal.rare", state),
  })),
  {
    weight: 3,
    arbitrary: fc.constantFrom("lens_zoom", "mcp__srv__get", "notes_add").map((tool) => ({
      name: `the model borrows ${tool}`,
      applies: (world) =>
        !rule.declared(world).includes(tool) && rule.declared({ ...world, loans: [tool] }).includes(tool),
      run: ({ pi, sandbox }) => {
        const risk = { riskAcknowledged: true, riskJustification: "The task needs this tool." };
        sandbox.model.reply([{ tool: "toolbox", args: { action: "activate", tools: [tool], pin: true, ...risk } }]);
        return pi.prompt();
      },
      next: (world) => ({ ...world, loans: [...world.loans, tool] }),
    })),
  },
  {
    weight: 4,
    arbitrary: fc.constantFrom(
      { name: "reload", run: ({ pi }) => pi.reload(), next: unchanged },
      {
        name: "a foreign write adds every tool",
        run: async ({ pi }) => pi.setActiveTools([...(await pi.activeTools()), ...TOOLS]),
        next: unchanged,
      },
      {
        name: "a foreign write narrows the set, and sync",
        run: async ({ pi }) => {
          await pi.setActiveTools(["read", "bash", "edit", "write"]);
          await pi.command("/tbox sync");
        },
        next: unchanged,
      },
      {
        name: "/tree goes back five steps",
        run: ({ pi, past }) => pi.tree((past.at(-5) ?? past[0]).leaf),
        next: (_world, past) => (past.at(-5) ?? past[0]).world,
      },
      {
        name: "resume",
        run: async (session) => {
          const file = await session.pi.sessionFile();
          await session.pi.close();
          session.pi = await session.sandbox.rpc(["--session", file]);
        },
        next: unchanged,
      },
    ),
  },
);

test.for([1, 2, 3])("after each step of a random walk the request matches the rule: seed %i", async (seed) => {
  const toolsets = [
    { id: "portal.web", tools: TOOLSETS["portal.web"] },
    { id: "portal.learn", tools: TOOLSETS["portal.learn"], requires: ["portal.web"] },
    { id: "portal.rare", tools: TOOLSETS["portal.rare"], defaultEnabled: false },
  ];
  const sandbox = await createSandbox({
    settings: { toolsetDefaults: { "toolset-state:tbox.ext@notes": { enabled: false } } },
    extensionsBefore: { notes: toolsExtension(["notes_add"]) },
    extensions: {
      portal: maskingExtension({ version: 1, toolsets }),
      lens: toolsExtension(["lens_zoom", "lens_pan", { name: "lens_dormant", defaultActive: false }]),
    },
    mcp: { srv: fixtureServer("srv", ["get", "put"]) },
  });
  const session = { sandbox, pi: await sandbox.rpc(), past: [] };
  let world = rule.initial;
  const trail = [];

  for (const step of [command("/tbox", unchanged), ...(await fc.sample(steps, { seed, numRuns: 60 }))]) {
    if (step.applies?.(world) === false) continue;
    trail.push(step.name);
    await step.run(session);
    world = step.next(world, session.past);
    const [request] = await session.pi.prompt();
    expect(request.tools.toSorted(), trail.join("\n")).toEqual(rule.declared(world));
    expect(session.pi.status() ?? "", trail.join("\n")).not.toContain("drift");
    session.past.push({ leaf: await session.pi.leafId(), world });
  }
  expect(session.pi.errors()).toEqual([]);
});
