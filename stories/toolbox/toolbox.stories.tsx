import { ToolboxCall } from "../../components/toolbox/toolbox-call.tsx";
import { ToolboxPanel } from "../../components/toolbox/toolbox-panel.tsx";
import { ToolboxResult } from "../../components/toolbox/toolbox-result.tsx";
import type { JsonObject } from "../../src/util/json.ts";
import { chose, lent, type Sample, sampleSnapshot } from "../sample-snapshot.ts";
import { KEY, type Story } from "../story.ts";

const element = <ToolboxPanel onReturn={() => "Gave back 1 tool (−2,538 chars)."} />;
const onDemand = chose("auto", "tbox.mcp@github", "tbox.mcp@memory", "portal.web", "portal.learn");
const loans = [
  ...onDemand,
  lent("tbox.mcp@github", "mcp__github__create_issue", { reason: "The user asked me to file the crash as an issue." }),
  lent("tbox.mcp@github", "mcp__github__get_issue", { reason: "For “is the crash on resume known?”", ttl: 1 }),
  lent("portal.web", "web_search", { reason: "Looking up release notes throughout this task.", pinned: true }),
];
const troubled: Sample = {
  entries: [...loans, ...chose("auto", "tbox.mcp@slack"), lent("tbox.mcp@slack", "mcp__slack__post")],
  servers: [{ name: "slack", direct: true }],
  missing: ["lens_symbols"],
};

function exchange(name: string, args: JsonObject, lines: string[], details: JsonObject = {}, expanded = false): Story {
  const result = { text: lines.join("\n"), details: { action: args.action, ...details }, expandKey: "ctrl+o" };
  return {
    name,
    element: (
      <>
        <ToolboxCall args={args} expanded={expanded} />
        <ToolboxResult {...result} isError={result.text.startsWith("Refused")} expanded={expanded} />
      </>
    ),
  };
}

const FOUND = [
  "3 tools found.",
  "mcp__github__create_issue (not read-only): Create a new issue in a repository.",
  "  {owner: string, repo: string, title: string, labels?: string[]}",
  "mcp__github__get_issue (read-only): Get the details of an issue.",
  "  {owner: string, repo: string, issue_number: number}",
  "task_add (already declared): call it by its own name.",
];

const CALL = { action: "call", tool: "get_issue", arguments: { owner: "acme", repo: "app", issue_number: 7 } };
const ISSUE = JSON.stringify(
  { number: 7, title: "Crash on resume", state: "open", labels: ["bug", "sessions"] },
  null,
  2,
).split("\n");
const called: Sample = {
  entries: [
    ...loans,
    lent("tbox.mcp@memory", "mcp__memory__create_entities", { reason: "To note what we decided.", undeclared: true }),
  ],
  calls: { mcp__memory__create_entities: 1, mcp__memory__read_graph: 3 },
};

export const stories: Story[] = [
  { name: "toolbox with loans", element, snapshot: sampleSnapshot(called) },
  {
    name: "toolbox on a toolset",
    element,
    snapshot: sampleSnapshot({ entries: loans }),
    keys: Array(3).fill(KEY.down),
  },
  { name: "toolbox with no loans", element, snapshot: sampleSnapshot({ entries: onDemand }) },
  { name: "toolbox with nothing on demand", element },
  { name: "toolbox in trouble", element, snapshot: sampleSnapshot(troubled) },
  { name: "toolbox as text", element, snapshot: sampleSnapshot(troubled), text: true },
  exchange("a search", { action: "search", query: "file a bug" }, FOUND),
  exchange("a search, expanded", { action: "search", query: "file a bug" }, FOUND, {}, true),
  exchange(
    "a loan",
    { action: "activate", toolsets: ["memory"], profile: "all", ttl: 3, riskJustification: "To note what we decided." },
    [
      "Borrowed 2 tools (+2,198 chars), until unused for 3 prompts.",
      "Tools: mcp__memory__create_entities, mcp__memory__read_graph",
    ],
  ),
  exchange("a call", CALL, ISSUE, { tool: "mcp__github__get_issue" }),
  exchange("a call, expanded", CALL, ISSUE, { tool: "mcp__github__get_issue" }, true),
  exchange("a refusal", { action: "activate", tools: ["task_add"] }, [
    "Refused: task_add is switched off by a tool rule. The user can allow it with /tbox tool task_add on.",
  ]),
  exchange(
    "the doctor",
    { action: "doctor" },
    [
      "verdict: warn",
      "registrations: warn. Not connected: tbox.mcp@slack. /mcp shows why.",
      "loans: ok. Every loan is active.",
    ],
    { verdict: "warn" },
  ),
];
