import { ListText } from "../../components/toolsets/list/list-text.tsx";
import { selectListing } from "../../src/features/toolsets/listing.ts";
import { enterFocusEntries } from "../../src/policy/entries.ts";
import { isBuiltIn } from "../../src/policy/tool.ts";
import { chose, ruled, SAMPLE_BASIS, sampleSnapshot } from "../sample-snapshot.ts";
import { SAMPLE_TOOLS, sampleTool } from "../sample-tools.ts";
import { ctrl, KEY, refuse, type Story } from "../story.ts";
import { sampleScreen, sampleSpending } from "./sample-screen.tsx";

const focused = sampleSnapshot({ entries: enterFocusEntries("portal.web", ["portal.web"]) });
const mixedEntries = [
  ...chose("off", "tbox.tool@npm:pi-tasks"),
  ...chose("auto", "tbox.mcp@memory"),
  ruled(false, "mcp__github__create_*"),
];
const mixed = sampleSnapshot({ entries: mixedEntries });
const hostile = sampleTool("检索_\x1b[2Jค้นหา", {
  description: `\x1b]0;owned\x07\u202eevil\r\b${"宽字符 हिन्दी ".repeat(40)}`,
});

const ADAPTER = {
  source: "npm:pi-mcp-adapter",
  path: "/agent/npm/pi-mcp-adapter/index.ts",
  origin: "package",
} as const;
const adapter = ["mcp", "linear_issue", "sentry_events", "sentry_resolve", "mcp__slack"].map((name) =>
  sampleTool(name, { sourceInfo: ADAPTER }),
);

const calls = { read: 14, bash: 17, mcp__github__get_issue: 3, lens_symbols: 2 };
const working = sampleSnapshot({ basis: SAMPLE_BASIS, calls, conversationTokens: 35_000, entries: mixedEntries });
const crowded = sampleSnapshot({ basis: { model: { ...SAMPLE_BASIS.model, contextWindow: 8_000 } } });
const UNUSED = { promptChars: 2_400, cost: 0 };
const list = sampleScreen;
const BEST_STEP = { command: "fold on", text: "Fold old tool results", chars: 76_300, tokens: 19_075, take: refuse };
const inUse = list({}, { spending: () => sampleSpending(), bestStep: () => BEST_STEP });
const plainPi = sampleSnapshot({ basis: SAMPLE_BASIS, tools: SAMPLE_TOOLS.filter(isBuiltIn), specs: [] });

export const stories: Story[] = [
  { name: "screen", element: inUse, snapshot: working, keys: [KEY.right, KEY.down] },
  { name: "screen on a small model", element: list({}, { head: () => UNUSED }), snapshot: crowded },
  { name: "screen on plain Pi", element: list({}, { head: () => UNUSED }), snapshot: plainPi },
  { name: "screen by spending", element: inUse, snapshot: working, keys: [ctrl("r"), KEY.right, KEY.down] },
  {
    name: "screen by spending, with no prices",
    element: list({}, { head: () => UNUSED, spending: () => sampleSpending(0) }),
    keys: [ctrl("r")],
  },
  { name: "screen by calls", element: inUse, snapshot: working, keys: [ctrl("r"), ctrl("r")] },
  { name: "screen searching", element: list(), snapshot: mixed, keys: ["serch"] },
  { name: "screen with no match", element: list(), keys: ["zzzzzz"] },
  { name: "screen flat and inactive", element: list({ flat: true, filter: "inactive" }), snapshot: mixed },
  { name: "screen with drift", element: list(), snapshot: sampleSnapshot({ missing: ["web_fetch"] }) },
  { name: "screen refusing", element: list(), snapshot: focused, keys: [KEY.enter] },
  {
    name: "screen with a server connecting",
    element: list(),
    snapshot: sampleSnapshot({ servers: [{ name: "jira", direct: true }] }),
    keys: ["jira"],
  },
  {
    name: "screen with hostile text",
    element: list(),
    snapshot: sampleSnapshot({ tools: [...SAMPLE_TOOLS, hostile] }),
    keys: ["检索"],
  },
  {
    name: "screen with the servers of pi-mcp-adapter",
    element: list(),
    snapshot: sampleSnapshot({ tools: adapter, specs: [], entries: [ruled(false, "mcp:linear")] }),
    keys: [KEY.down, KEY.right],
  },
  { name: "screen with no tools", element: list(), snapshot: sampleSnapshot({ tools: [] }) },
  { name: "screen's keys", element: list(), keys: ["?"] },
  {
    name: "list as text",
    element: <ListText listing={selectListing(mixed, undefined)} flat={false} filter={undefined} />,
    text: true,
  },
];
