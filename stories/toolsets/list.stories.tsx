import type { ReactElement } from "react";
import { ListPanel, type ListProps } from "../../components/toolsets/list/list-panel.tsx";
import { enterFocusEntries } from "../../src/policy/entries.ts";
import { refuseUnderFocus } from "../../src/policy/plans/toggle.ts";
import { Refusal } from "../../src/util/refusal.ts";
import { chose, ruled, sampleSnapshot } from "../sample-snapshot.ts";
import { SAMPLE_TOOLS, sampleTool } from "../sample-tools.ts";
import { KEY, type Story } from "../story.ts";

const focused = sampleSnapshot({ entries: enterFocusEntries("portal.web", ["portal.web"]) });
const mixed = sampleSnapshot({
  entries: [
    ...chose("off", "tbox.tool@npm:pi-tasks"),
    ...chose("auto", "tbox.mcp@memory"),
    ruled(false, "mcp__github__create_*"),
  ],
});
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

function refuse(): never {
  throw refuseUnderFocus(focused) ?? new Refusal("A story changes nothing.");
}

function list(props: Partial<ListProps> = {}): ReactElement {
  return (
    <ListPanel
      flat={false}
      filter={undefined}
      intents={{ setToolset: refuse, toggleTool: refuse, setTool: refuse }}
      {...props}
    />
  );
}

export const stories: Story[] = [
  { name: "list", element: list(), keys: [KEY.down] },
  {
    name: "list with an open row",
    element: list(),
    snapshot: mixed,
    keys: [KEY.down, KEY.down, KEY.down, KEY.right, KEY.down],
  },
  { name: "list searching", element: list(), snapshot: mixed, keys: ["serch"] },
  { name: "list with no match", element: list(), keys: ["zzzzzz"] },
  { name: "list flat and inactive", element: list({ flat: true, filter: "inactive" }), snapshot: mixed },
  { name: "list with drift", element: list(), snapshot: sampleSnapshot({ missing: ["web_fetch"] }) },
  { name: "list refusing under focus", element: list(), snapshot: focused, keys: [KEY.enter] },
  {
    name: "list with a server connecting",
    element: list(),
    snapshot: sampleSnapshot({ servers: [{ name: "jira", direct: true }] }),
    keys: ["jira"],
  },
  {
    name: "list with hostile text",
    element: list(),
    snapshot: sampleSnapshot({ tools: [...SAMPLE_TOOLS, hostile] }),
    keys: ["检索"],
  },
  {
    name: "list with the servers of pi-mcp-adapter",
    element: list(),
    snapshot: sampleSnapshot({ tools: adapter, specs: [], entries: [ruled(false, "mcp:linear")] }),
    keys: [KEY.down, KEY.down, KEY.right],
  },
  { name: "list with no tools", element: list(), snapshot: sampleSnapshot({ tools: [] }) },
  { name: "list as text", element: list(), snapshot: mixed, text: true },
];
