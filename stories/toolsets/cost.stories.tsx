import { CharsPanel } from "../../components/toolsets/cost/chars-panel.tsx";
import { StatusPanel } from "../../components/toolsets/cost/status-panel.tsx";
import { Books } from "../../src/cost/books.ts";
import type { Model } from "../../src/cost/wire.ts";
import { foldSaving } from "../../src/features/fold/saving.ts";
import { ENTRY, ownEntry } from "../../src/policy/entries.ts";
import type { Tool } from "../../src/policy/tool.ts";
import { KEY_PREFIX } from "../../src/policy/toolset.ts";
import type { CostEffect } from "../../src/store/snapshot.ts";
import { SAMPLE_FEATURES } from "../sample-features.ts";
import { chose, ruled, type Sample, sampleSnapshot } from "../sample-snapshot.ts";
import { mcpTool, SAMPLE_TOOLS, sampleTool } from "../sample-tools.ts";
import { KEY, type Story } from "../story.ts";

const model: Model = {
  id: "sample",
  api: "anthropic-messages",
  contextWindow: 200_000,
  cost: { input: 3, cacheRead: 0.3, cacheWrite: 3.75 },
};
const keepingModel = { ...model, compat: { supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true } };

// Folding reports only in a running session, so the stories give it the books of an empty one.
const books = new Books({ findModel: () => undefined, compaction: () => undefined, edit: undefined });
const effects: CostEffect[] = [
  ...SAMPLE_FEATURES,
  { saving: (snapshot) => foldSaving(snapshot, { books, model: undefined }) },
];

const unused = { page: { description: "A page, with every block that it can hold. ".repeat(40) } };
const notes = ["get_page", "add_page"].map((name) =>
  mcpTool("notes", name, { parameters: { type: "object", properties: { id: { type: "string" } }, $defs: unused } }),
);
const tools = [...SAMPLE_TOOLS, ...notes];
const declared = tools.filter(({ name, exposure }) => exposure === "direct" && name !== "grep");
const codemode = sampleTool("codemode", { exposure: "model-only", sourceInfo: SAMPLE_TOOLS[0]?.sourceInfo }, 18);

const priced = (sample: Sample = {}): Story["snapshot"] =>
  sampleSnapshot({ tools, basis: { model }, effects, ...sample });
const loan = { key: `${KEY_PREFIX}tbox.mcp@memory`, reason: "Recall the release plan", ttl: 8 };
const choices = [
  ...chose("off", "tbox.tool@npm:pi-tasks"),
  ...chose("auto", "tbox.mcp@memory"),
  ruled(false, "mcp__github__create_*", "mcp__docs__get_*", "deploy_*"),
  ownEntry(ENTRY.loans, { granted: [{ ...loan, tool: "mcp__memory__search_nodes" }] }),
];
const busy = priced({
  entries: choices,
  servers: [{ name: "tracker", direct: true }],
  globalSettings: { tbox: { slim: true } },
});
const stillSent = priced({
  basis: { model: keepingModel },
  entries: [...chose("off", "tbox.mcp@memory"), ruled(false, "mcp__github__create_*")],
  history: { patches: [{ timestamp: 0, toolsAdded: declared }] },
});
const scripted = priced({
  tools: [...tools, codemode],
  basis: {
    model,
    previewCodemode: (_registered, active) => ({
      descriptions: new Map(active.map(({ name, description }) => [name, `${description} Scripts get its result.`])),
      hidden: new Set(),
      section: "- mcp__docs: Search the documentation.",
    }),
  },
});
const many: Tool[] = Array.from({ length: 60 }, (_, index) => mcpTool(`server_${index}`, "run", {}, 60 - index));
const bare = sampleSnapshot({ tools: SAMPLE_TOOLS.slice(0, 4), specs: [], effects });
const focused = priced({
  entries: [
    { customType: ENTRY.mode, data: { mode: "allowlist", allowlist: ["portal.web", "portal.learn"] } },
    { customType: ENTRY.focusLabel, data: { unit: "group:research" } },
  ],
  missing: ["learn_site"],
});

const groups = new Map([
  ["research", ["portal.web", "portal.learn"]],
  ["planning", ["tbox.tool@npm:pi-tasks", "tbox.mcp@github", "tbox.mcp@calendar"]],
]);
const chars = <CharsPanel />;
const status = <StatusPanel stored={{ groups }} />;
const problem = "/agent/pi-tbox/groups.json is not valid JSON (line 3, column 1). Repair or remove it.";

export const stories: Story[] = [
  { name: "chars", element: chars, snapshot: priced() },
  { name: "chars with masking and slim", element: chars, snapshot: busy },
  { name: "chars with declarations still sent", element: chars, snapshot: stillSent },
  { name: "chars with codemode", element: chars, snapshot: scripted },
  {
    name: "chars with drift and no model",
    element: chars,
    snapshot: sampleSnapshot({ missing: ["web_fetch"], effects }),
  },
  { name: "chars scrolled", element: chars, snapshot: priced({ tools: many }), keys: [KEY.end] },
  { name: "chars with no toolsets", element: chars, snapshot: bare },
  { name: "chars as text", element: chars, snapshot: busy, text: true },
  { name: "status", element: status, snapshot: busy },
  { name: "status scrolled", element: status, snapshot: busy, keys: [KEY.end] },
  { name: "status under focus, with drift", element: status, snapshot: focused },
  { name: "status with no toolsets", element: <StatusPanel stored={{ groups: new Map() }} />, snapshot: bare },
  { name: "status with a corrupt groups file", element: <StatusPanel stored={{ problem }} />, snapshot: bare },
  { name: "status as text", element: status, snapshot: busy, text: true },
];
