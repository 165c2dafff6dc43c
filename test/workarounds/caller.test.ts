import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi, importing } from "./probe.ts";

const KNOWN = ["declared", "callable", "registered", "getExposure", "getNamespace", "getPromptGuidelines"];

const probe =
  importing("isCalledBy", "caller.ts") +
  toolsExtension(
    [],
    `pi.registerTool({ name: "watch", description: "Watches", parameters: { type: "object" }, prepareLoadout(...args) {
      globalThis.told = args.map((argument) => Object.keys(argument));
      globalThis.isCaller = isCalledBy();
    } });`,
  );

const DROP = `export const drop = (pi) => pi.setActiveTools(["watch"]);`;

/** Registers a tool and a command of this name. The command changes the active set from the file `drop.ts`. */
const twoFiles = (name) =>
  `import { drop } from "./drop.ts";\n${toolsExtension([name], `pi.registerCommand("${name}", { handler: () => drop(pi) });`)}`;

test("still needed: a loadout does not say who changed the set", async () => {
  const pi = await (await barePi({ extensions: { probe } })).rpc();
  await pi.setActiveTools(["watch"]);

  const [fields, ...otherArguments] = await pi.evaluate("told");
  expect(fields.filter((field) => !KNOWN.includes(field))).toEqual([]);
  expect(otherArguments).toEqual([]);
});

test("still works: inside prepareLoadout the stack names the caller, and no other extension", async () => {
  const loose = toolsExtension(
    ["loose"],
    `pi.registerCommand("loose", { handler: () => pi.setActiveTools(["watch"]) });`,
  );
  const sandbox = await barePi({
    extensions: { probe, loose, "folder/index.ts": twoFiles("folder"), "folder/drop.ts": DROP },
    settings: { packages: ["./packed"] },
    files: {
      "../agent/packed/package.json": { name: "packed", pi: { extensions: ["main.ts"] } },
      "../agent/packed/main.ts": twoFiles("packed"),
      "../agent/packed/drop.ts": DROP,
    },
  });
  const pi = await sandbox.rpc();
  // The watcher is on every such stack.
  const callers = `pi.getAllTools().filter((tool) => tool.name !== "watch" && isCaller(tool.sourceInfo))`;

  for (const name of ["loose", "folder", "packed"]) {
    await pi.setActiveTools(["watch", name]);
    await pi.command(`/${name}`);
    expect(await pi.evaluate(callers)).toMatchObject([{ name }]);
  }
});
