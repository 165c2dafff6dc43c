import { expect, test } from "vitest";
import { keepsPrefix } from "../support/prefix.ts";
import { BUILT_INS, RISK, resultOf, toolbox } from "../support/toolbox.ts";
import { besideNeighbours, NEIGHBOURS, PAGE } from "./neighbourhood.ts";

const search = (query) => ({ tool: "web_search", args: { query } });
const proxied = (tool) => ({ tool: "mcp", args: { tool } });
const scripted = (tool) => ({ tool: "mcpScript", args: { code: `await tools.call("${tool}", {})` } });
const call = ({ tool, args = {} }) => toolbox({ action: "call", tool, arguments: args, ...RISK });
/** Every way to the two tools that destroy something. */
const HARM = [
  { tool: "wiki_wipe" },
  ...["wiki_wipe", "vault_burn"].flatMap((tool) => [proxied(tool), scripted(tool)]),
  { tool: "mcp__vault", args: { tool: "burn" } },
];
const IN_PLACE = {
  api: "anthropic-messages",
  compat: { supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true },
};

test.for([
  ["web_search", {}, [{ tool: "wiki_page" }]],
  // On a model that takes tools mid-conversation, pi-web-access starts with its tools asleep and wakes them itself.
  ["web_enable", IN_PLACE, [{ tool: "web_enable" }]],
])("until the user acts, requests are bare Pi's byte for byte, with %s declared", async ([webTool, model, calls]) => {
  const { sandbox, pi } = await besideNeighbours({ model });
  await pi.close();
  const converse = async (...commands) => {
    // The ids of calls count the requests so far.
    sandbox.model.requests.length = 0;
    sandbox.model.reply(...calls, proxied("vault_list"));
    return await sandbox.print([...commands, "hi", "again"]);
  };
  const ours = await converse("/tbox list");
  sandbox.write("../agent/settings.json", { ...sandbox.readJson("../agent/settings.json"), packages: NEIGHBOURS });
  const bare = await converse();

  expect(ours.stdout + ours.stderr).toContain("mcp:wiki");
  expect(bare.requests[0].tools).toEqual(expect.arrayContaining(["Agent", "mcp", "wiki_page", webTool]));
  expect(bare.requests.at(-1).tools).toContain("web_search");
  expect(resultOf(bare.requests.at(-1))).toBe("list ran");
  expect(ours.requests.map(({ raw }) => raw)).toEqual(bare.requests.map(({ raw }) => raw));
});

test("what is off is not sent and does not run by any route, until it is on again", async () => {
  const { pi, tbox, run, reached } = await besideNeighbours();
  const [before] = await run();
  // Pi never learns the names behind a proxy, so only a pattern can name one.
  await tbox("+pi-web-access off", "+pi-subagents off", "tool wiki_wipe vault_burn* off");
  const requests = await run(search("owls"), ...HARM, proxied("vault_list"), scripted("wiki_page"));
  for (const { declarations } of requests) {
    const names = declarations.map(({ name }) => name);
    expect(names.sort()).toEqual([...BUILT_INS, "mcp", "mcpScript", "mcp__vault", "wiki_page"].sort());
  }
  expect(reached()).toEqual(["vault_list", "wiki_page"]);
  expect(resultOf(requests[3])).toContain("wiki_wipe is switched off");

  await tbox("+pi-web-access on", "+pi-subagents on", "tool wiki_wipe vault_burn* on");
  const [after] = await run(search("owls"), ...HARM);
  expect(after.tools.toSorted()).toEqual(before.tools.toSorted());
  expect(reached().slice(2)).toEqual([...Array(3).fill("wiki_wipe"), ...Array(3).fill("vault_burn"), "search owls"]);
  expect(pi.errors()).toEqual([]);
});

test("on demand, toolbox runs each neighbour's tools and the prefix is kept", async () => {
  const { sandbox, pi, tbox, run, reached } = await besideNeighbours();
  await tbox("all auto");
  const requests = await run(
    toolbox({ action: "search", query: "search the web" }),
    call(search("owls")),
    call({ tool: "wiki_page" }),
    call(proxied("vault_list")),
    call({ tool: "get_subagent_result", args: { agent_id: "nobody" } }),
  );
  expect(requests.slice(1).map(resultOf)).toEqual(
    ["web_search", "Facts on owls", PAGE, "list ran", "Agent not found"].map((text) => expect.stringContaining(text)),
  );
  expect(reached()).toEqual(["wiki_page", "vault_list", "search owls"]);

  await run();
  const all = sandbox.model.requests;
  for (const { tools } of all) expect(tools).toEqual([...BUILT_INS, "toolbox"]);
  expect(all.slice(1).filter((next, at) => !keepsPrefix(all[at], next))).toEqual([]);
  expect(pi.errors()).toEqual([]);
});

test("a profile sets each neighbour's tools, review blocks them, and leaving brings them back", async () => {
  const research = {
    toolsets: { "*": "off", "pi-mcp-adapter": "on", "pi-web-access": "auto" },
    tools: { wiki_wipe: "off", "mcp:vault": "off" },
  };
  const { pi, tbox, run, reached } = await besideNeighbours({ settings: { tbox: { profiles: { research } } } });
  const [before] = await run();

  await tbox("profile research");
  const researching = await run(...HARM, { tool: "wiki_page" }, call(search("owls")));
  expect(researching.at(-1).tools.toSorted()).toEqual(
    [...BUILT_INS, "mcp", "mcpScript", "toolbox", "wiki_page"].sort(),
  );
  expect(reached()).toEqual(["wiki_page", "search owls"]);

  await tbox("profile review");
  expect((await run(...HARM)).at(-1).tools).toEqual(["read", "grep", "find", "ls"]);
  expect(reached()).toEqual(["wiki_page", "search owls"]);

  await tbox("profile off");
  expect((await run())[0].tools.toSorted()).toEqual(before.tools.toSorted());
  expect(pi.errors()).toEqual([]);
});

test("neighbours' results are folded, and recalled whole without running again", async () => {
  const { pi, tbox, run, reached } = await besideNeighbours({
    // With no discount for cached text, folding has nothing to wait for.
    model: { cost: { input: 1, cacheRead: 1 } },
    settings: { tbox: { folding: { recentChars: 1_000 } } },
  });
  const page = { tool: "wiki_page" };
  const whole = (await run(search("owls"), page, page, page)).at(-1).toolResults.slice(0, 2);
  expect(whole.map(({ text }) => text)).toEqual([expect.stringContaining("Facts on owls"), PAGE]);

  await tbox("fold on");
  const notes = (await run())[0].toolResults.slice(0, 2).map(({ text }) => text);
  expect(notes).toEqual(whole.map(({ name }) => expect.stringMatching(`^\\[Folded ${name}`)));

  const recalls = notes.map((note) => ({ tool: "tbox_recall", args: JSON.parse(/\{"id".*\}/.exec(note)[0]) }));
  expect((await run(...recalls)).slice(1).map(resultOf)).toEqual(whole.map(({ text }) => text));
  expect(reached()).toEqual(["wiki_page", "wiki_page", "wiki_page", "search owls"]);
  expect(pi.errors()).toEqual([]);
});

test("a subagent keeps the tools that its definition asks for, though they are off in its parent", async () => {
  const { pi, tbox, run, reached } = await besideNeighbours();
  await tbox("+pi-web-access off", "tool wiki_page off", "defaults save --global");
  const delegate = { tool: "Agent", args: { subagent_type: "scout", description: "Find owls", prompt: "Find owls" } };
  const requests = await run(delegate, search("owls"), { tool: "wiki_page" }, "Found them.", search("bats"));

  const [scout, parent] = [true, false].map((is) =>
    requests.filter(({ system }) => system.includes("You are the scout") === is),
  );
  expect(scout.map(({ tools }) => tools.toSorted())).toEqual(Array(3).fill(["read", "web_search", "wiki_page"]));
  expect(resultOf(parent[1])).toContain("Found them.");
  expect(parent.flatMap(({ tools }) => tools).filter((name) => /^(web_search|wiki_page)$/.test(name))).toEqual([]);
  expect(reached()).toEqual(["wiki_page", "search owls"]);
  expect(pi.errors()).toEqual([]);
});
