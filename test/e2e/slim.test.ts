import { expect, test } from "vitest";
import { declaredChars } from "../support/carried.ts";
import { createSandbox, fixtureServer, toolsExtension } from "../support/harness.ts";

const id = { type: "string", minLength: 3 };
const lean = { type: "object", properties: { id: { $ref: "#/$defs/id" } }, required: ["id"], $defs: { id } };
const unused = { type: "object", description: "Nothing points here. ".repeat(50) };
const padded = { $schema: "https://json-schema.org/draft/2020-12/schema", ...lean, $defs: { id, unused } };
const mcp = { notes: fixtureServer("notes", [{ name: "get", parameters: padded }]) };

const schemaOf = (request, name) => request.declarations.findLast((tool) => tool.name === name).parameters;

test.each(["openai-completions", "anthropic-messages"])("on %s slim saves what chars said it would", async (api) => {
  const sandbox = await createSandbox({ mcp, model: { api }, settings: { tbox: { other: 1 } } });
  const pi = await sandbox.rpc();
  await pi.waitForTool("mcp__notes__get");
  const [whole] = await pi.prompt();
  const promised = JSON.parse((await pi.command("/tbox chars --json")).text).slim;
  expect(schemaOf(whole, "mcp__notes__get").$defs).toEqual({ id, unused });

  expect((await pi.command("/tbox slim on")).text).toContain("Slim is on, and saves");
  expect(sandbox.readJson("../agent/settings.json").tbox).toEqual({ other: 1, slim: true });
  sandbox.model.reply({ tool: "mcp__notes__get", args: { id: "abc" } }, { tool: "mcp__notes__get", args: { id: "a" } });
  const [slim, ...later] = await pi.prompt();
  expect(schemaOf(slim, "mcp__notes__get")).toEqual(lean);
  expect(promised).toMatchObject({ enabled: false, chars: declaredChars(whole) - declaredChars(slim) });
  expect(later.map(({ body }) => JSON.stringify(body.tools))).toEqual(Array(2).fill(JSON.stringify(slim.body.tools)));
  expect(sandbox.calls()).toMatchObject([{ args: { id: "abc" } }]);

  const { requests } = await sandbox.print("hi");
  expect(JSON.stringify(requests[0].body.tools)).toBe(JSON.stringify(slim.body.tools));

  await pi.command("/tbox slim off");
  expect(JSON.stringify((await pi.prompt())[0].body.tools)).toBe(JSON.stringify(whole.body.tools));
});

test.for([0, 3])(
  "a redefined tool is slimmed afresh beside a neighbour that prunes above %i messages",
  async (most) => {
    const redefined = { ...padded, properties: { id: { $ref: "#/$defs/unused" } } };
    const code = `
    pi.on("context", ({ messages }) => (messages.length > ${most} ? { messages: messages.slice(-1) } : undefined));
    pi.registerCommand("redefine", {
      handler: async () => registerTools(pi, [{ name: "get", parameters: ${JSON.stringify(redefined)} }]),
    });`;
    const notes = toolsExtension([{ name: "get", parameters: padded }], code);
    const pi = await (await createSandbox({ extensions: { notes }, settings: { tbox: { slim: true } } })).rpc();
    const definitions = async () => schemaOf((await pi.prompt())[0], "get").$defs;
    expect(await definitions()).toEqual({ id });
    await pi.command("/redefine");
    expect([await definitions(), await definitions()]).toEqual([{ unused }, { unused }]);
  },
);

test("a settings file that cannot be read is left as it is", async () => {
  const sandbox = await createSandbox();
  const pi = await sandbox.rpc();
  sandbox.write("../agent/settings.json", '{ "theme": ');
  expect(await pi.command("/tbox slim on")).toMatchObject({
    level: "error",
    text: expect.stringContaining("settings.json"),
  });
  expect(sandbox.read("../agent/settings.json")).toBe('{ "theme": ');
});
