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

const BUILT_INS = ["read", "bash", "edit", "write"];
const READING = ["read", "grep", "find", "ls"];
const TRIAGE = {
  toolsets: { "*": "off", lens: "on", srv: "auto" },
  tools: { bash: "off", ls: "on", mcp__srv__get: "on" },
};
/** What each profile comes to. */
const PROFILES = {
  triage: {
    states: { ...Object.fromEntries(IDS.map((id) => [id, "off"])), "tbox.ext@lens": "on", "tbox.mcp@srv": "auto" },
    rules: [
      ["bash", "off"],
      ["ls", "on"],
      ["mcp__srv__get", "on --always"],
    ],
  },
  lean: { states: Object.fromEntries(IDS.map((id) => [id, DEFAULTS[id] === "on" ? "auto" : "off"])), rules: [] },
  review: { states: DEFAULTS, rules: READING.map((name) => [name, "on"]), readOnly: true },
};

/** The rule in docs/concepts.md, written again with none of the product's code. */
const rule = {
  initial: { states: DEFAULTS, focus: undefined, rules: [], loans: [] },
  stateOf({ states, focus, rules, readOnly }, tool) {
    const id = IDS.find((id) => TOOLSETS[id].includes(tool));
    const named = rules.findLast(([pattern]) => pattern === tool)?.[1];
    const matched = rules.findLast(([pattern]) => new RegExp(`^${pattern.replace("*", ".*")}$`).test(tool))?.[1];
    if (readOnly && !named) return "off";
    if (!id) return named ?? (BUILT_INS.includes(tool) ? "on" : "off");
    if ((focus ? !focus.includes(id) : states[id] === "off") || matched === "off") return "off";
    if (focus || matched === "on --always") return "on";
    return matched === "auto" ? "auto" : states[id];
  },
  declared(world) {
    const all = [...new Set([...BUILT_INS, ...READING, ...TOOLS])];
    const having = (state) => all.filter((tool) => rule.stateOf(world, tool) === state);
    const lends = !world.focus && (Object.values(world.states).includes("auto") || having("auto").length > 0);
    return [
      ...having("on"),
      ...having("auto").filter((tool) => world.loans.includes(tool)),
      ...(lends ? ["toolbox"] : []),
    ].sort();
  },
  set(world, changes) {
    if (world.focus) return world;
    const states = { ...world.states, ...changes };
    const hasMoved = (tool) => IDS.some((id) => TOOLSETS[id].includes(tool) && states[id] !== world.states[id]);
    return { ...world, states, loans: world.loans.filter((tool) => !hasMoved(tool)) };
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
  {
    weight: 3,
    arbitrary: fc
      .oneof(
        fc.tuple(
          fc.constantFrom("web_*", "lens_zoom", "mcp__srv__p*"),
          fc.constantFrom("on", "off", "auto", "on --always"),
        ),
        fc.tuple(fc.constantFrom("*", "bash", "ls", "read"), fc.constantFrom("on", "off")),
      )
      .map(([pattern, state]) =>
        command(`/tbox tool ${pattern} ${state}`, (world) =>
          world.focus ? world : { ...world, rules: [...world.rules, [pattern, state]] },
        ),
      ),
  },
  {
    weight: 3,
    arbitrary: fc.constantFrom("off", ...Object.keys(PROFILES)).map((name) =>
      command(`/tbox profile ${name}`, (world) => {
        const earlier = world.earlier ?? world;
        if (world.focus || (name === "off" && !world.earlier)) return world;
        return name === "off" ? { ...earlier, loans: [] } : { ...PROFILES[name], loans: [], earlier };
      }),
    ),
  },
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
      applies: (world) => !rule.declared(world).includes(tool) && rule.stateOf(world, tool) === "auto",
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
          await pi.setActiveTools((await pi.activeTools()).filter((name) => BUILT_INS.includes(name)));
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
    settings: {
      toolsetDefaults: { "toolset-state:tbox.ext@notes": { enabled: false } },
      tbox: { profiles: { triage: TRIAGE } },
    },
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
    const next = step.next(world, session.past);
    world = { ...next, loans: next.loans.filter((tool) => rule.stateOf(next, tool) === "auto") };
    const [request] = await session.pi.prompt();
    expect(request.tools.toSorted(), trail.join("\n")).toEqual(rule.declared(world));
    expect(session.pi.status() ?? "", trail.join("\n")).not.toContain("drift");
    session.past.push({ leaf: await session.pi.leafId(), world });
  }
  expect(session.pi.errors()).toEqual([]);
});
