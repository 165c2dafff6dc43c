import { expect, test } from "vitest";
import { ANCHOR_TOOL } from "../../src/policy/tool.ts";
import { toolsExtension } from "../support/harness.ts";
import { barePi, importing } from "./probe.ts";

const TOOLS = [
  { name: "typed", outputSchema: { type: "object", properties: { count: { type: "number" } } } },
  { name: "guided", promptGuidelines: ["Be brief."] },
  { name: "scripted", exposure: "codemode", namespace: { name: "pictures", description: "Works on pictures" } },
  { name: "asleep", defaultActive: false },
];

// In Pi 1.6 only a loadout has the output schemas.
const code = `let schemas;
  pi.registerTool(anchorTool(({ registered }) => {
    schemas = new Map(registered.map(({ name, outputSchema }) => [name, outputSchema]));
    return [];
  }));
  globalThis.preview = () => {
    const all = pi.getAllTools().map((tool) => ({ outputSchema: schemas.get(tool.name), ...tool }));
    const active = pi.getActiveTools().map((name) => all.find((tool) => tool.name === name));
    const { descriptions, hidden, section } = previewCodemode(pi, all, active);
    const declared = active
      .filter(({ name }) => !hidden.has(name) && name !== "${ANCHOR_TOOL}")
      .map(({ name, description }) => ({ name, description: descriptions.get(name) ?? description }));
    return { declared, section };
  };`;

const probe =
  importing("anchorTool", "anchor.ts") +
  importing("previewCodemode", "codemode-preview.ts") +
  toolsExtension(TOOLS, code);

test.for(["on", "only"])("still needed and still works: only the preview foretells codemode %s", async (mode) => {
  const settings = { defaultTools: ["read", "bash", "codemode"], codemode: { mode, inlineBudget: 100_000 } };
  const pi = await (await barePi({ settings, extensions: { probe } })).rpc();
  const offered = await pi.evaluate(`ctx.getSystemPrompt() + pi.getAllTools().map((tool) => tool.description)`);
  const { declared, section } = await pi.evaluate("preview()");

  const [{ raw, declarations, system }] = await pi.prompt();

  expect(raw).toContain("Works on pictures");
  expect(offered).not.toContain("Works on pictures");

  expect(declarations).toMatchObject(declared);
  // Before Pi 1.9 there is no section: the listing is in codemode's own description.
  expect(section).toBe(system.match(/\n\n<codemode>\n.*\n<\/codemode>/s)?.[0] ?? "");
});
