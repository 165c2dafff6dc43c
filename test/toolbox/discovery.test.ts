import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { recommend, search } from "../../src/features/toolbox/actions/search.ts";
import { describeToolbox } from "../../src/features/toolbox/description.ts";
import { createFinder } from "../../src/features/toolbox/finder.ts";
import { onDemandToolsets } from "../../src/features/toolbox/on-demand.ts";
import { chose, lent, ruled, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { mcpTool } from "../../stories/sample-tools.ts";

function onDemand(tools, entries = []) {
  const ids = new Set(tools.map(({ namespace }) => namespace.name.replace("mcp__", "tbox.mcp@")));
  return sampleSnapshot({ tools, specs: [], entries: [...chose("auto", ...ids), ...entries] });
}

const described = (server, descriptions) =>
  Object.entries(descriptions).map(([name, description]) => mcpTool(server, name, { description }, 0));

const TOOLS = [
  ...described("forge", {
    create_pull_request: "Propose a branch for merging.",
    get_pull_request: "Show one proposal.",
    merge_pull_request: "Accept a proposal.",
    list_issues: "Show the tracked bugs.",
    fetchHTTPStatus: "Tell whether a site is up.",
  }),
  ...described("graph", { open_nodes: "Open nodes.", search_nodes: "使用关键词搜索节点" }),
];

describe("the index", () => {
  const indexOf = (snapshot) => describeToolbox(onDemandToolsets(snapshot)).split("Toolsets:\n")[1];

  test("is the same in any order of registration, whatever is on loan", async () => {
    const tools = [
      ...TOOLS,
      ...described("wiki", { get_page: "", move_page: "", list_page_comments: "", ask: "", tag: "" }),
    ];
    const shuffled = fc.shuffledSubarray(tools, { minLength: tools.length });
    await fc.assert(
      fc.property(shuffled, fc.subarray(TOOLS.slice(0, 5)), (order, borrowed) => {
        const loans = borrowed.map(({ name }) => lent("tbox.mcp@forge", name));
        expect(indexOf(onDemand(order, loans))).toBe(
          "forge: pull request fetch\ngraph: nodes open search\nwiki: page ask comments",
        );
      }),
      { seed: 5, numRuns: 25 },
    );
  });

  test("names every tool of a small onDemand, but none that is switched off", () => {
    const snapshot = onDemand(TOOLS.slice(4), [ruled(false, "*open*")]);
    expect(indexOf(snapshot)).toBe("forge: mcp__forge__fetchHTTPStatus\ngraph: mcp__graph__search_nodes");
  });

  test.each([500, 2_000])("stays bounded at %i toolsets, and search reaches the last", async (count) => {
    const snapshot = onDemand(Array.from({ length: count }, (_, at) => mcpTool(`server${at}`, `job${at}`, {}, 0)));
    expect(describeToolbox(onDemandToolsets(snapshot)).length).toBeLessThan(1_500);
    expect(indexOf(snapshot)).toMatch(/ and [\d,]+ more that search finds$/);
    expect((await createFinder()(onDemandToolsets(snapshot), "job99"))[0].tool.name).toBe("mcp__server99__job99");
  });
});

describe("ranking", () => {
  const find = createFinder();
  const run = (action, query, snapshot = onDemand(TOOLS)) =>
    action(
      { action: action.name, query },
      { session: { refresh: () => snapshot }, find: (words) => find(onDemandToolsets(snapshot), words) },
    );

  test.each([
    ["tracking a bug", "mcp__forge__list_issues"],
    ["http", "mcp__forge__fetchHTTPStatus"],
    ["搜索", "mcp__graph__search_nodes"],
    ["mcp__forge__get_pull_request", "mcp__forge__get_pull_request"],
    ["bran", "mcp__forge__create_pull_request"],
  ])("puts the right tool first for %s", async (query, tool) => {
    expect((await run(search, query)).details.matches[0].tool).toBe(tool);
  });

  test("gives at least five matches where that many match, and none for stop words", async () => {
    expect((await run(search, "forge")).details.matches).toHaveLength(5);
    expect((await run(search, "the of a")).details.matches).toEqual([]);
  });

  test("forgets a tool as soon as it is switched off", async () => {
    const snapshot = onDemand(TOOLS);
    expect((await run(search, "bugs", snapshot)).details.matches).toHaveLength(1);
    const masked = new Map([...snapshot.masked, ["mcp__forge__list_issues", "rule"]]);
    expect((await run(search, "bugs", { ...snapshot, masked })).details.matches).toEqual([]);
  });

  test("recommends the toolset with several good tools, and the profile that holds its best", async () => {
    expect((await run(recommend, "open a pull request")).details.recommended[0].toolset).toBe("tbox.mcp@forge");
    expect((await run(recommend, "bugs")).details.recommended).toEqual([
      { toolset: "tbox.mcp@forge", profile: "read" },
    ]);
  });

  test("refuses an empty query and one past the limit", async () => {
    await expect(run(search, " ")).rejects.toThrow("search needs a query");
    await expect(run(search, "x".repeat(2_001))).rejects.toThrow("over the limit of 2,000 characters");
  });
});
