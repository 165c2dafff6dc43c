import { Description } from "../../components/toolsets/why/description.tsx";
import { Why } from "../../components/toolsets/why/why.tsx";
import { explainTool, explainToolset } from "../../src/features/toolsets/explanation.ts";
import { ENTRY, ownEntry } from "../../src/policy/entries.ts";
import { findToolsets } from "../../src/policy/names.ts";
import { chose, ruled, sampleSnapshot } from "../sample-snapshot.ts";
import type { Story } from "../story.ts";

const snapshot = sampleSnapshot({
  entries: [...chose("on", "tbox.mcp@github"), ruled(false, "mcp__github__create_*")],
  globalSettings: { toolsetDefaults: { "toolset-state:tbox.mcp@github": { enabled: false } } },
  dormant: ["grep", "task_list"],
  missing: ["web_fetch"],
});
const readOnly = sampleSnapshot({
  entries: [ownEntry(ENTRY.profile, { name: "review", definition: { readOnly: true }, cause: "user" })],
});
const sent = new Set(["read", "mcp__github__get_issue", "mcp__github__create_issue"]);
const [github] = findToolsets(snapshot.catalog, "github");
const [web] = findToolsets(snapshot.catalog, "portal.web");
const [tasks] = findToolsets(snapshot.catalog, "pi-tasks");
const ASKED = ["mcp__github__create_issue", "task_list", "web_fetch", "mcp__docs__get_page", "read"];

export const stories: Story[] = [
  { name: "why a toolset", element: <Why explanation={explainToolset(snapshot, github, sent)} />, text: true },
  {
    name: "why a toolset that a read-only profile bars",
    element: <Why explanation={explainToolset(readOnly, tasks, undefined)} />,
    text: true,
  },
  ...[...snapshot.catalog.tools.values()]
    .filter(({ name }) => ASKED.includes(name))
    .map((tool) => ({
      name: `why ${tool.name}`,
      element: <Why explanation={explainTool(snapshot, tool, sent)} />,
      text: true,
    })),
  { name: "describe a toolset", element: <Description toolset={web} />, text: true },
];
