import { visibleWidth } from "@earendil-works/pi-tui";
import { expect, test } from "vitest";
import { CharsPanel } from "../../components/toolsets/cost/chars-panel.tsx";
import { StatusPanel } from "../../components/toolsets/cost/status-panel.tsx";
import { ENTRY, ownEntry } from "../../src/policy/entries.ts";
import { chose, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { mcpTool, SAMPLE_TOOLS, sampleTool } from "../../stories/sample-tools.ts";
import { KEY } from "../../stories/story.ts";
import { mount } from "../support/view.tsx";

const chars = <CharsPanel />;

test("chars follows the store, scrolls with the wheel and closes", async () => {
  const view = mount({ element: chars }, { width: 40, height: 10 });
  expect(view.frame()).toMatch(/tbox\.mcp@github +█+ +7,156/);
  await view.setSnapshot(sampleSnapshot({ entries: chose("off", "tbox.mcp@github") }));
  expect(view.frame()).not.toContain("github");
  view.wheel(99);
  expect(view.frame()).toContain("saves 1,789 tokens");
  view.press(KEY.escape);
  expect(view.close).toHaveBeenCalledOnce();
});

test("a long name gives way in a panel, and is whole in text", () => {
  const server = `${"数据".repeat(40)}\x1b[2J`;
  const snapshot = sampleSnapshot({ tools: [mcpTool(server, "run")] });
  const groups = new Map([[server, ["gone"]]]);
  for (const element of [chars, <StatusPanel key="status" stored={{ groups }} />]) {
    const panel = mount({ element, snapshot }, { width: 40, height: 40 });
    expect(panel.raw()).not.toContain("\x1b[2J");
    expect(panel.frame()).toMatch(/tbox\.mcp@.*… +(█+ +\d+|on)$/m);
    expect(Math.max(...panel.frame().split("\n").map(visibleWidth))).toBe(40);
  }
});

test("in status, a long list of built-ins that are off leaves the toolsets their names", () => {
  const names = ["bash", "edit", "write", "powershell", "tool_search", "find"];
  const builtIns = names.map((name) => sampleTool(name, { sourceInfo: SAMPLE_TOOLS[0].sourceInfo }));
  const snapshot = sampleSnapshot({
    tools: [...builtIns, mcpTool("github", "run")],
    entries: [
      ownEntry(ENTRY.profile, {
        name: "none",
        cause: "user",
        definition: { tools: Object.fromEntries(names.map((name) => [name, "off"])) },
      }),
    ],
  });
  const element = <StatusPanel stored={{ groups: new Map() }} />;
  expect(mount({ element, snapshot }, { width: 76, height: 40 }).frame()).toMatch(/● tbox\.mcp@github +on/);
  expect(mount({ element, snapshot, text: true }).frame()).toContain(names.join(", "));
});
