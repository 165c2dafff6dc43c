import { describe, expect, test } from "vitest";
import { dollars, percent } from "../../src/cost/estimate.ts";
import { selectCosts } from "../../src/features/toolsets/costs.ts";
import { selectStatus } from "../../src/features/toolsets/status.ts";
import { chose, ruled, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { mcpTool, SAMPLE_TOOLS, sampleTool } from "../../stories/sample-tools.ts";

const model = {
  id: "m",
  api: "openai-completions",
  contextWindow: 1000,
  cost: { input: 0, cacheRead: 0, cacheWrite: 0 },
};
const withTools = (tools, sample = {}) => sampleSnapshot({ tools, specs: [], ...sample });

describe("a shared guideline", () => {
  const guided = { promptGuidelines: ["Be careful."] };
  const line = "- Be careful.\\n".length;
  const added = (make) => {
    const [plain, { core, extension }] = [{}, guided].map((fields) => selectCosts(withTools(make(fields))));
    return { core: core - plain.core, extension: extension - plain.extension };
  };

  test("counts once across toolsets", () => {
    const make = (fields) => [
      sampleTool("a", fields),
      sampleTool("b", fields),
      mcpTool("s", "c", fields),
      mcpTool("t", "d", fields),
    ];
    expect(added(make)).toEqual({ core: 0, extension: line });
  });

  test("belongs to core when a built-in has it too", () => {
    expect(added((fields) => [{ ...SAMPLE_TOOLS[0], ...fields }, sampleTool("a", fields)])).toEqual({
      core: line,
      extension: 0,
    });
  });
});

test("a tool named like a member of Object has no snippet", () => {
  const tools = [sampleTool("constructor")];
  const [none, empty] = [{ hasCustomPrompt: true }, { snippets: {} }].map((basis) => withTools(tools, { basis }));
  expect(empty.costOf("constructor")).toBe(none.costOf("constructor"));
});

test("a schema that contains itself does not keep the report from opening", () => {
  const parameters = { type: "object", properties: {} };
  parameters.properties.a = parameters;
  parameters.properties.b = parameters;
  expect(selectCosts(withTools([sampleTool("loop", { parameters })])).toolsets).toMatchObject([
    { id: "tbox.ext@sample" },
  ]);
});

test("masking saves nothing on a dormant tool, and on demand pays for the toolbox", () => {
  const whole = selectCosts(sampleSnapshot({ dormant: ["task_list"] }));
  const entries = [...chose("off", "tbox.tool@npm:pi-tasks"), ...chose("auto", "tbox.mcp@github")];
  const masked = selectCosts(sampleSnapshot({ dormant: ["task_list"], entries }));
  expect(masked.coreParts.map(({ id }) => id)).toEqual(["built-in", "tbox"]);
  expect(masked.saved).toMatchObject({ tools: 7, chars: whole.total.chars - masked.total.chars });
});

test("a free model has no price, and no model no context share", () => {
  expect(selectCosts(sampleSnapshot({ basis: { model } })).total).toMatchObject({
    price: null,
    contextShare: expect.any(Number),
  });
  const unknown = selectCosts(sampleSnapshot({ basis: { model: { ...model, contextWindow: 0 } } }));
  expect(unknown).toMatchObject({ model: null, total: { contextShare: null } });
});

describe("the cached prefix", () => {
  const [a, b] = [sampleTool("a"), sampleTool("b")];
  const compat = { supportsMidConvoSystemMessages: true, supportsMidConvoToolAdditions: true };
  const isKept = (changes, sample = {}) => {
    const history = { patches: changes.map((change) => ({ timestamp: 0, ...change })) };
    return withTools([a, b], { basis: { model: { ...model, compat } }, history, ...sample }).forecast().keepsHead;
  };

  test("survives an addition where the provider appends those", () => {
    expect(isKept([{ toolsAdded: [a] }])).toBe(true);
  });

  test("is lost there after a removal or a return", () => {
    expect(isKept([{ toolsAdded: [a, b] }], { entries: [ruled(false, "b")] })).toBe(false);
    expect(isKept([{ toolsAdded: [a, b] }, { toolsRemoved: [b] }])).toBe(false);
  });

  test("is lost when the same tools come back with their snippets in another order", () => {
    const given = (snippets, lines) =>
      isKept([{ toolsAdded: [b, a], sections: { tools: `<tools>\n${lines}\n</tools>` } }], {
        basis: { model, snippets },
      });
    expect([given({ a: "A" }, "- a: A"), given({ a: "A", b: "B" }, "- b: B\n- a: A")]).toEqual([true, false]);
  });
});

test("status gives each group its state, and tells an unreadable file from no groups", () => {
  const snapshot = sampleSnapshot({ entries: chose("off", "tbox.ext@lens") });
  const groups = new Map(
    Object.entries({ a: ["portal.web"], b: ["tbox.ext@lens"], c: ["portal.web", "tbox.ext@lens"], d: ["gone"] }),
  );
  const states = selectStatus(snapshot, { groups }).groups.map(({ state, missing }) => [state, ...missing]);
  expect(states).toEqual([["on"], ["off"], ["mixed"], ["empty", "gone"]]);
  expect(selectStatus(snapshot, { problem: "Corrupt." })).toMatchObject({ groups: null, warnings: ["Corrupt."] });
});

test("small amounts never read as nothing", () => {
  expect([0, 0.00001, 0.0123, 1.5].map(dollars)).toEqual(["$0.0000", "<$0.0001", "$0.0123", "$1.50"]);
  expect([0, 0.0001, 0.0994, 0.0996, 1.2].map(percent)).toEqual(["0.0%", "<0.1%", "9.9%", "10%", "120%"]);
});
