import { Picker, type PickerProps } from "../../components/groups/picker.tsx";
import { sampleSnapshot } from "../sample-snapshot.ts";
import { mcpTool, SAMPLE_TOOLS } from "../sample-tools.ts";
import { ctrl, KEY, type Story } from "../story.ts";

const SERVERS = ["linear", "notion", "playwright", "postgres", "sentry", "slack"];
const snapshot = sampleSnapshot({
  tools: [
    ...SAMPLE_TOOLS,
    ...SERVERS.flatMap((server, index) =>
      ["list_items", "get_item", "create_item"].map((name) => mcpTool(server, name, {}, 4 + ((index * 13) % 32))),
    ),
  ],
});

const RESEARCH = ["portal.web", "portal.learn", "tbox.mcp@memory"];

function story(name: string, stored: PickerProps["stored"], keys: readonly string[] = []): Story {
  return {
    name,
    snapshot,
    keys,
    element: <Picker name="research" stored={stored} onSave={() => new Promise(() => {})} />,
  };
}

export const stories: Story[] = [
  story("picker", RESEARCH),
  story("picker for a new group", undefined),
  story("picker after checking a requirement", ["tbox.mcp@github"], [KEY.enter]),
  story("picker after unchecking a dependent", RESEARCH, [KEY.down, KEY.enter]),
  story("picker searching", RESEARCH, ["portl"]),
  story("picker with no match", RESEARCH, ["zzz"]),
  story("picker with a missing toolset", [...RESEARCH, "tbox.mcp@jira"], [KEY.end]),
  story("picker saving", RESEARCH, [ctrl("a"), ctrl("s")]),
  {
    ...story("picker with a server still connecting", []),
    snapshot: sampleSnapshot({ servers: [{ name: "jira", direct: true }] }),
  },
  { ...story("picker with no toolsets", undefined), snapshot: sampleSnapshot({ tools: [], specs: [] }) },
];
