import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { recommend, search } from "../../src/features/toolbox/actions/search.ts";
import { describeToolbox } from "../../src/features/toolbox/description.ts";
import { candidatesIn, createFinder } from "../../src/features/toolbox/finder.ts";
import { createSkillFinder } from "../../src/features/toolbox/skill-search.ts";
import { chose, lent, ruled, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { mcpTool, sampleTool } from "../../stories/sample-tools.ts";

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
  const indexOf = (snapshot, window?) => describeToolbox(snapshot, window).split("Toolsets:\n")[1];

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
          "forge: create_pull_request fetchHTTPStatus get_pull_request list_issues merge_pull_request\n" +
            "graph: open_nodes search_nodes\nwiki: ask get_page list_page_comments move_page tag",
        );
      }),
      { seed: 5, numRuns: 25 },
    );
  });

  test("leaves out what is switched off, and gives a name in full where the short one means another tool too", () => {
    const twins = [...described("forge", { search_nodes: "", read: "" }), ...TOOLS.slice(4)];
    const snapshot = sampleSnapshot({
      tools: [...twins, sampleTool("read")],
      specs: [],
      entries: [...chose("auto", "tbox.mcp@forge", "tbox.mcp@graph"), ruled(false, "*open*")],
    });
    expect(indexOf(snapshot)).toBe(
      "forge: fetchHTTPStatus mcp__forge__read mcp__forge__search_nodes\ngraph: mcp__graph__search_nodes",
    );
  });

  test.each([
    [200_000, 2_400],
    [16_000, 640],
    [4_000, 300],
  ])("with a window of %i tokens, shares %i characters fairly", (window, room) => {
    const many = (server, count) =>
      Array.from({ length: count }, (_, at) => mcpTool(server, `${server}_${100 + at}`, {}, 0));
    const index = indexOf(onDemand([...many("aaa", 800), ...many("bbb", 3), ...many("ccc", 300)]), window);
    const [huge, small, large] = index.split("\n").map((line) => line.match(/_\d+/g).length);
    expect([small, large]).toEqual([3, huge]);
    expect(index).toContain(`+${800 - huge} more\n`);
    expect(index.length).toBeLessThanOrEqual(room);
    expect(index.length).toBeGreaterThan(room - 20);
  });

  test.each([500, 2_000])("stays bounded at %i toolsets, and search reaches the last", async (count) => {
    const snapshot = onDemand(Array.from({ length: count }, (_, at) => mcpTool(`server${at}`, `job${at}`, {}, 0)));
    expect(describeToolbox(snapshot).length).toBeLessThan(2_800);
    expect(indexOf(snapshot)).toMatch(/ and [\d,]+ more that search finds$/);
    expect((await createFinder()(candidatesIn(snapshot), "job99")).tools[0].name).toBe("mcp__server99__job99");
  });
});

describe("ranking", () => {
  const find = createFinder();
  const run = (action, query, snapshot = onDemand(TOOLS)) =>
    action(
      { action: action.name, query },
      { session: { refresh: () => snapshot }, find, findSkills: createSkillFinder() },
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

  test("follows a toolset's description when its tools stay the same objects", async () => {
    const tools = [sampleTool("lookup", { description: "Looks something up." })];
    const about = (description) => {
      const specs = [{ id: "acme", persistKey: "toolset-state:acme", names: ["lookup"], description }];
      return candidatesIn(sampleSnapshot({ tools, specs }));
    };
    expect((await find(about("Weather"), "invoices")).tools).toEqual([]);
    expect((await find(about("Invoices"), "invoices")).tools).toEqual(tools);
  });

  test.each([
    ["일정 조회", "오늘의 일정을 보여줍니다."],
    ["일정을", "일정 목록"],
    ["일정".normalize("NFD"), "오늘의 일정을 보여줍니다."],
    ["ປະຕິທິນ", "ເບິ່ງປະຕິທິນມື້ນີ້"],
  ])("finds %s where no space ends the word", async (query, agenda) => {
    const snapshot = onDemand(described("office", { agenda, mail: "메일 조회" }));
    expect((await run(search, query, snapshot)).details.matches.map(({ tool }) => tool)).toContain(
      "mcp__office__agenda",
    );
  });

  test("puts first every tool that a query names, but not one whose name is a plain word of a sentence", async () => {
    const many = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`job_${at}`, "Open nodes, list issues."]));
    const snapshot = onDemand([...TOOLS, ...described("ci", { ...many, show: "" })]);
    const first = async (query, count) =>
      (await run(search, query, snapshot)).details.matches.slice(0, count).map(({ tool }) => tool);
    expect(await first("use list_issues, then graph.open_nodes", 2)).toEqual([
      "mcp__forge__list_issues",
      "mcp__graph__open_nodes",
    ]);
    expect(await first(Object.keys(many).join(" "), 20)).toEqual(Object.keys(many).map((name) => `mcp__ci__${name}`));
    expect(await first("show list_issues", 2)).toEqual(["mcp__ci__show", "mcp__forge__list_issues"]);
    expect(await first("show the tracked bugs", 1)).toEqual(["mcp__forge__list_issues"]);
  });

  test("reads what parameters say of themselves, and ranks that below a description", async () => {
    const taking = (name, field) =>
      mcpTool("art", name, { description: "Draw.", parameters: { properties: { field } } }, 0);
    const tools = [
      taking("a", { enum: ["sepia"] }),
      taking("b", { description: "Sepia." }),
      ...described("art", { c: "Sepia.", d: "Draw." }),
    ];
    const { matches } = (await run(search, "sepia", onDemand(tools))).details;
    expect(matches.map(({ tool }) => tool.at(-1))).toEqual(["c", "a", "b"]);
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
