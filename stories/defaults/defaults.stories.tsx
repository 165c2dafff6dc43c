import type { ReactElement } from "react";
import { Defaults } from "../../components/defaults/defaults.tsx";
import { summarizeDefaults } from "../../src/features/defaults/summary.ts";
import { sampleSnapshot } from "../sample-snapshot.ts";
import type { Story } from "../story.ts";

const snapshot = sampleSnapshot();
const pinned = sampleSnapshot({
  globalSettings: {
    toolsetDefaults: {
      "toolset-state:portal.web": { enabled: false },
      "toolset-state:tbox.mcp@jira": { enabled: false },
    },
    tbox: { toolRules: [{ pattern: "mcp__github__merge_*", enabled: false }] },
  },
  projectSettings: {
    toolsetDefaults: {
      "toolset-state:portal.web": { enabled: true },
      "toolset-state:tbox.mcp@github": { enabled: true },
    },
    tbox: { onDemand: ["toolset-state:tbox.mcp@github"] },
  },
});
const CORRUPT = "/agent/settings.json is not valid JSON: comma expected at line 4, column 3. Fix it, then try again.";

const views: Record<string, ReactElement> = {
  defaults: <Defaults defaults={summarizeDefaults(pinned.catalog, pinned.pins, [])} />,
  "defaults with no pins": <Defaults defaults={summarizeDefaults(snapshot.catalog, snapshot.pins, [])} />,
  "defaults with a corrupt file": <Defaults defaults={summarizeDefaults(snapshot.catalog, snapshot.pins, [CORRUPT])} />,
};

export const stories: Story[] = Object.entries(views).map(([name, element]) => ({ name, element, text: true }));
