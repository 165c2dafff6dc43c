import assert from "node:assert/strict";
import { filesystemServer, fixtureServer, memoryServer } from "../../support/fixtures/mcp.ts";
import type { ModelOptions } from "../../support/model/config.ts";
import { billOf } from "../../support/prefix.ts";
import { Sandbox } from "../../support/sandbox.ts";
import type { Inputs } from "../inputs.ts";
import { type Row, times } from "../rows.ts";
import { filler, type Need, RESULT_CHARS, ROUTES, type Route, work } from "../workload.ts";

const PROMPTS = 24;
const issue = { owner: "acme", repo: "app", issue_number: 7 };
const need = (tool: string, query: string, args: object): Need => ({ tool: `mcp__${tool}`, query, args });
const NEEDS = [
  need("github__get_issue", "get the details of a github issue", issue),
  need("playwright__browser_navigate", "navigate the browser to a url", { url: "http://localhost:3000" }),
  need("memory__search_nodes", "search the knowledge graph", { query: "parser" }),
  need("github__list_commits", "list the commits of a branch", { owner: "acme", repo: "app" }),
  need("notion__API_post_search", "search notion pages by title", { query: "roadmap" }),
  need("playwright__browser_snapshot", "accessibility snapshot of the page", {}),
  need("github__get_issue", "get the details of a github issue", issue),
  need("github__add_issue_comment", "add a comment to an issue", { ...issue, body: "Fixed." }),
];

interface Setup {
  readonly exposure: "direct" | "deferred" | "codemode";
  readonly route: Route;
  /** Left out, Pi runs without us. */
  readonly commands?: readonly string[];
}

const SETUPS: Record<string, Setup> = {
  "bare Pi, all declared": { exposure: "direct", route: ROUTES.declared },
  "bare Pi, tool_search": { exposure: "deferred", route: ROUTES.toolSearch },
  "bare Pi, codemode": { exposure: "codemode", route: ROUTES.codemode },
  slim: { exposure: "direct", route: ROUTES.declared, commands: ["slim on"] },
  "on demand, with loans": { exposure: "direct", route: ROUTES.loan, commands: ["all auto"] },
  "on demand": { exposure: "direct", route: ROUTES.call, commands: ["all auto"] },
  "on demand and folding": { exposure: "direct", route: ROUTES.call, commands: ["all auto", "fold on"] },
};
const FORMATS = { OpenAI: "openai-completions", Anthropic: "anthropic-messages" } as const;

type Lists = Record<string, object[]>;

/** What a whole session is billed, with stand-ins that have the tool lists of five real servers. */
export async function* bill({ servers }: Inputs): AsyncIterable<Row> {
  if (!servers) return yield { name: "A session's bill: skipped, as it needs --servers" };
  const lists = await toolLists({ filesystem: filesystemServer(), memory: memoryServer(), ...servers });
  for (const [format, api] of Object.entries(FORMATS)) {
    const bills: Record<string, number> = {};
    for (const [name, setup] of Object.entries(SETUPS)) {
      bills[name] = await billFor(setup, lists, { api });
      const [ofDeclared, ofCodemode] = ["all declared", "codemode"].map(
        (bare) => bills[name] / bills[`bare Pi, ${bare}`],
      );
      yield {
        name: `A session's bill, ${format}: ${name}`,
        figure: `${(bills[name] / 1e6).toFixed(3)}M chars`,
        ratio: `${times(ofDeclared)} declared${setup.commands ? `, ${ofCodemode.toFixed(3)}× codemode` : ""}`,
        ...(name === "on demand" && { target: "0.66×, 1.02×", met: ofDeclared <= 0.66 && ofCodemode <= 1.02 }),
        ...(name.endsWith("folding") && { target: "0.75× codemode", met: ofCodemode <= 0.75 }),
      };
    }
    const bare = SETUPS["bare Pi, all declared"];
    const short = async (setup: Setup): Promise<number> => billFor(setup, lists, { api }, 5);
    const ratio = (await short({ ...bare, commands: ["fold on"] })) / (await short(bare));
    yield {
      name: "  its first five prompts, with folding alone",
      ratio: `${ratio.toFixed(3)}× declared`,
      target: "1.02×",
      met: ratio <= 1.02,
    };
  }
}

async function billFor(
  { exposure, route, commands }: Setup,
  lists: Lists,
  model: ModelOptions,
  prompts = PROMPTS,
): Promise<number> {
  const names = Object.keys(lists);
  // The real memory server has a resource, which brings in Pi's three resource tools.
  const standIn = (name: string): object =>
    fixtureServer(name, `../${name}.json`, { exposure, ...(name === "memory" && { resources: ["memory://graph"] }) });
  const sandbox = await Sandbox.open({
    model,
    bare: !commands,
    mcp: Object.fromEntries(names.map((name) => [name, standIn(name)])),
    files: Object.fromEntries(names.map((name) => [`../${name}.json`, lists[name]])),
  });
  try {
    const pi = await sandbox.rpc();
    for (const name of names) await pi.waitForTool(`mcp__${name}__${lists[name][0].name}`);
    for (const command of commands ?? []) await pi.command(`/tbox ${command}`);
    const requests = await work(sandbox, pi, route, NEEDS, prompts);
    const needs = NEEDS.slice(0, Math.floor(prompts / 3));
    const ran = sandbox.calls().map(({ server, tool }) => `mcp__${server}__${tool}`);
    assert.deepEqual(
      ran,
      needs.map(({ tool }) => tool),
    );
    const searches = requests
      .flatMap(({ toolResults }) => toolResults.slice(-1))
      .filter(({ name }) => name !== "read")
      .map(({ text }) => text)
      .join();
    // A model that did not find its tool could not have called it.
    for (const { tool } of route === ROUTES.declared ? [] : needs)
      assert.ok(searches.includes(tool.split("__")[2]), tool);
    return billOf(requests);
  } finally {
    await sandbox.dispose();
  }
}

async function toolLists(mcp: Record<string, object>): Promise<Lists> {
  const sandbox = await Sandbox.open({ mcp, bare: true });
  try {
    const pi = await sandbox.rpc();
    // The first prompt waits for the servers.
    await pi.prompt();
    const tools = await pi.allTools();
    const listOf = (server: string): object[] =>
      tools
        .filter(({ namespace }) => namespace?.name === `mcp__${server}`)
        .map(({ name, description, parameters, annotations }, at) => {
          const result = filler(RESULT_CHARS, at);
          return { name: name.slice(`mcp__${server}__`.length), description, parameters, annotations, result };
        });
    return Object.fromEntries(Object.keys(mcp).map((server) => [server, listOf(server)]));
  } finally {
    await sandbox.dispose();
  }
}
