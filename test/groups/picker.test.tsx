import { expect, test, vi } from "vitest";
import { Picker } from "../../components/groups/picker.tsx";
import { tokensIn } from "../../src/cost/estimate.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { mcpTool, SAMPLE_TOOLS, sampleSpec, sampleTool } from "../../stories/sample-tools.ts";
import { ctrl, KEY } from "../../stories/story.ts";
import { mount } from "../support/view.tsx";

function open(stored, { snapshot = undefined, onSave = vi.fn(async () => {}), ...options } = {}) {
  return { onSave, ...mount({ element: <Picker name="g" stored={stored} onSave={onSave} />, snapshot }, options) };
}

test("all and none act on what the search leaves, and spare missing ids", async () => {
  const picker = open(["tbox.ext@lens", "gone"]);
  picker.press(ctrl("x"), "mcp", ctrl("a"), KEY.escape, "github", ctrl("x"), ctrl("s"), ctrl("s"));
  expect(picker.onSave.mock.calls).toEqual([[{ add: ["tbox.mcp@memory", "tbox.mcp@docs"], drop: ["tbox.ext@lens"] }]]);
  await vi.waitFor(() => expect(picker.close).toHaveBeenCalledOnce());
});

test("a missing id goes when its own row is unchecked", () => {
  const picker = open(["gone"]);
  picker.press(KEY.end, KEY.enter, ctrl("s"));
  expect(picker.onSave).toHaveBeenCalledWith({ add: [], drop: ["gone"] });
});

test("a server that connects while it is open joins the rows and the cost", async () => {
  const picker = open(["tbox.mcp@jira"], { snapshot: sampleSnapshot({ servers: [{ name: "jira", direct: true }] }) });
  expect(picker.frame()).toContain("1 selected · 0 tools · 0 tokens");
  const connected = sampleSnapshot({ tools: [...SAMPLE_TOOLS, mcpTool("jira", "get_ticket")] });
  await picker.setSnapshot(connected);
  expect(picker.frame()).toContain(
    `1 selected · 1 tool · ${tokensIn(connected.costOf("mcp__jira__get_ticket"), connected.tariff())} tokens`,
  );
});

test("a long cue wraps, and the list makes room for it", () => {
  const required = Array.from({ length: 8 }, (_, index) => `some.long.requirement.${index}`);
  const specs = [sampleSpec("a", ["a"], { requires: required }), ...required.map((id) => sampleSpec(id, [id]))];
  const snapshot = sampleSnapshot({ specs, tools: specs.map(({ id }) => sampleTool(id)) });
  const picker = open([], { snapshot, height: 14 });
  picker.press(KEY.enter);
  expect(picker.frame().replace(/\s+/g, " ")).toContain(`auto-checked: ${required.join(", ")} (required by selection)`);
  expect(picker.frame().split("\n")).toHaveLength(14);
});

test("a failed save is shown whole in a narrow terminal", async () => {
  const message = "Cannot write /home/me/.pi/agent/pi-tbox/groups.json: permission denied (EACCES). Make it writable.";
  const picker = open([], { width: 40, height: 14, onSave: vi.fn().mockRejectedValue(new Error(message)) });
  picker.press(KEY.enter, ctrl("s"));
  await vi.waitFor(() => expect(picker.frame().replace(/\s/g, "")).toContain(message.replace(/\s/g, "")));
  expect(picker.frame()).toContain("2 selected");
  expect(picker.close).not.toHaveBeenCalled();
});

test("escapes in a stored id stay text", () => {
  const picker = open(["\x1b]0;title\x07gone\x1b[2J"]);
  expect(picker.frame()).toContain("[✓] gone");
  expect(picker.raw()).not.toMatch(/title|2J/);
});
