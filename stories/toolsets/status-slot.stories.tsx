import { Overview } from "../../components/toolsets/status-slot/overview.tsx";
import { StatusSlot } from "../../components/toolsets/status-slot/status-slot.tsx";
import { ENTRY, enterFocusEntries, ownEntry } from "../../src/policy/entries.ts";
import { chose, type Sample, sampleSnapshot } from "../sample-snapshot.ts";
import type { Story } from "../story.ts";

const STATES: Record<string, Sample> = {
  pristine: {},
  masked: { entries: chose("off", "tbox.mcp@github") },
  "masked and on demand": { entries: [...chose("off", "tbox.ext@lens"), ...chose("auto", "tbox.mcp@github")] },
  "with results folded": { entries: chose("off", "tbox.mcp@github"), effects: [{ slotNote: () => "12 folded" }] },
  "in a profile": {
    entries: [
      ownEntry(ENTRY.profile, { name: "lean", definition: { toolsets: { "*": "auto" } }, cause: "user" }),
      ...chose("on", "portal.web"),
    ],
  },
  "with an exception to read-only": {
    entries: [
      ownEntry(ENTRY.profile, { name: "review", definition: { readOnly: true }, cause: "user" }),
      ownEntry(ENTRY.toolRules, { rules: [{ pattern: "bash", enabled: true, builtIn: true }] }),
    ],
  },
  focused: { entries: enterFocusEntries("group:research", ["portal.web", "portal.learn"]) },
  "focused on nothing": { entries: enterFocusEntries("group:gone", ["uninstalled"]) },
  drifted: { missing: ["web_fetch"] },
};

export const stories: Story[] = [
  ...Object.entries(STATES).map(([state, sample]) => ({
    name: `slot ${state}`,
    element: <StatusSlot />,
    snapshot: sampleSnapshot(sample),
  })),
  { name: "slot in a subagent", element: <StatusSlot />, snapshot: { ...sampleSnapshot(), parentPid: "4242" } },
  { name: "overview", element: <Overview />, snapshot: sampleSnapshot({ missing: ["web_fetch"] }), text: true },
];
