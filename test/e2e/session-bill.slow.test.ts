import { expect, test } from "vitest";
import { filler, ROUTES, work } from "../bench/workload.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { billOf } from "../support/prefix.ts";

const schemaOf = (at) => ({
  type: "object",
  properties: { input: { type: "string" } },
  $defs: { unused: { description: filler(60, at) } },
});
const kit = toolsExtension(
  Array.from({ length: 20 }, (_, at) => ({
    name: `kit_${at}`,
    description: filler(1_000, at),
    parameters: schemaOf(at),
  })),
);
const tiny = toolsExtension(["tiny"]);
const inPlace = {
  api: "anthropic-messages",
  compat: { supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true },
};

test("over a session, calls bill less than declaring, and loans bill more than calls", async () => {
  const needs = [3, 7, 11].map((at) => ({ tool: `kit_${at}`, query: `kit_${at}`, args: {} }));
  const billed = async (route, command?) => {
    const sandbox = await createSandbox({ extensions: { kit }, bare: !command });
    const pi = await sandbox.rpc();
    if (command) await pi.command(command);
    const bill = billOf(await work(sandbox, pi, route, needs, 9));
    expect(sandbox.calls().map(({ tool }) => tool)).toEqual(needs.map(({ tool }) => tool));
    return bill;
  };
  const [declared, calls, loans] = await Promise.all([
    billed(ROUTES.declared),
    billed(ROUTES.call, "/tbox all auto"),
    billed(ROUTES.loan, "/tbox all auto"),
  ]);
  expect(calls).toBeLessThan(declared * 0.95);
  expect(loans).toBeGreaterThan(declared);
});

test("a reply's requests to repay are those after which the session has been billed less", async () => {
  const session = async (command?) => {
    const sandbox = await createSandbox({ extensions: { kit } });
    const pi = await sandbox.rpc();
    await pi.prompt(filler(20_000, 1));
    const reply = command && (await pi.command(command)).text;
    for (let prompt = 0; prompt < 16; prompt++) await pi.prompt();
    return { reply, billAfter: (requests) => billOf(sandbox.model.requests.slice(0, 1 + requests)) };
  };
  const [left, changed] = await Promise.all([session(), session("/tbox +kit auto")]);
  const claimed = Number(/repays that in about (\d+) requests/.exec(changed.reply)[1]);
  expect(changed.billAfter(claimed * 0.7)).toBeGreaterThan(left.billAfter(claimed * 0.7));
  expect(changed.billAfter(claimed)).toBeLessThan(left.billAfter(claimed));
});

test("the reply to auto says when that raises the bill", async () => {
  const pi = await (await createSandbox({ model: inPlace, extensions: { kit, tiny } })).rpc();
  expect((await pi.command("/tbox +tiny auto")).text).toContain("That raises the bill: toolbox costs more");
  expect((await pi.command("/tbox +kit auto")).text).not.toContain("raises");
  await pi.command("/tbox +kit off");
  await pi.command("/tbox +tiny on");
  expect((await pi.command("/tbox all auto")).text).not.toContain("raises");
  await pi.command("/tbox all on");
  await pi.prompt();
  expect((await pi.command("/tbox +kit auto")).text).toMatch(/20 tools removed \(−.*\n.*re-bills/);
});

test("slim's hint and suggest recommend only what lowers the bill of the open session", async () => {
  const sandbox = await createSandbox({ extensions: { kit, tiny } });
  const pi = await sandbox.rpc();
  for (let session = 0; session < 5; session++) {
    await pi.prompt();
    await pi.newSession();
  }
  const said = async () => (await pi.command("/tbox chars")).text + (await pi.command("/tbox suggest")).text;
  const advice = async () => JSON.parse((await pi.command("/tbox suggest --json")).text);
  expect(await said()).toMatch(/\/tbox slim on would save.*auto, for \+kit\./s);
  expect(await said()).not.toContain("/new");
  expect((await advice()).suggestions).toMatchObject([
    { id: "tbox.ext@kit", onDemand: true },
    { id: "tbox.ext@tiny", onDemand: false },
  ]);

  await pi.prompt(filler(200_000, 1));
  expect(await said()).not.toContain("/tbox slim on");
  expect(await said()).toMatch(/in a new session, but here it costs the cache.*Cut after \/new, not in this session/s);
  expect((await advice()).thisSession.lowersBill).toBe(false);
});
