import { expect, test } from "vitest";
import { findToolsets, shortNames } from "../../src/policy/names.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { mcpTool, SAMPLE_TOOLS, sampleTool } from "../../stories/sample-tools.ts";

const { catalog } = sampleSnapshot({ tools: [...SAMPLE_TOOLS, mcpTool("my_srv", "ping"), mcpTool("lens", "ping")] });
const ids = (typed) => findToolsets(catalog, typed).map(({ id }) => id);

test.for([
  ["+GitHub", "tbox.mcp@github"],
  ["+mcp__github", "tbox.mcp@github"],
  ["+my-srv", "tbox.mcp@my_srv"],
  ["+pi-tasks", "tbox.tool@npm:pi-tasks"],
  ["+tasks", "tbox.tool@npm:pi-tasks"],
  ["+tbox.tool@npm:pi-tasks@0.1.0", "tbox.tool@npm:pi-tasks"],
  ["+TBOX.EXT@LENS", "tbox.ext@lens"],
  ["+tbox.tool@auto", "tbox.ext@lens"],
  ["+learn", "portal.learn"],
])("%s means %s", ([typed, id]) => expect(ids(typed)).toEqual([id]));

test("an ambiguous name lists the candidates, and an unknown one suggests a full id", () => {
  expect(() => ids("+lens")).toThrow('"+lens" is ambiguous. Name one of: +tbox.ext@lens, +tbox.mcp@lens');
  expect(() => ids("+gihtub")).toThrow("Did you mean +tbox.mcp@github?");
});

test("a source that only scripts reach does not take a short name from another", () => {
  const { catalog } = sampleSnapshot({
    tools: [
      mcpTool("docs", "page", { exposure: "deferred" }),
      sampleTool("read_docs", { sourceInfo: { source: "auto", path: "/docs.ts", origin: "top-level" } }),
    ],
  });
  expect(findToolsets(catalog, "+docs")).toMatchObject([{ id: "tbox.ext@docs" }]);
  expect(Object.fromEntries(shortNames(catalog))).toEqual({
    "tbox.ext@docs": "docs",
    "tbox.mcp@docs": "tbox.mcp@docs",
  });
});

test("every completed short name means its toolset alone", () => {
  const names = shortNames(catalog);
  expect(names.get("tbox.mcp@github")).toBe("github");
  for (const [id, short] of names) expect(ids(`+${short}`)).toEqual([id]);
});
