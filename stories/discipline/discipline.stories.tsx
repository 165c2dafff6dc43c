import { Discipline } from "../../components/discipline/discipline.tsx";
import type { Report, SearchTool } from "../../src/features/discipline/report.ts";
import type { Story } from "../story.ts";

function tools(active: readonly string[], notes: Record<string, string> = {}): SearchTool[] {
  return ["grep", "find", "ls", "ffgrep", "fffind"].map((name) => {
    const note = notes[name] ?? null;
    const isActive = active.includes(name);
    return { name, registered: isActive || note !== null || !name.startsWith("ff"), active: isActive, note };
  });
}

const off: Report = {
  enabled: false,
  source: "default",
  tools: tools([]),
  section: { next: false, last: false },
  bashRule: true,
  warnings: [],
};
const on: Report = {
  ...off,
  enabled: true,
  source: "global",
  tools: tools(["grep", "find", "ls"]),
  section: { next: true, last: true },
  bashRule: false,
};
const hindered: Report = {
  ...on,
  tools: tools(["grep", "ls", "ffgrep"], {
    find: "needs fd, which is missing and cannot be downloaded: install it",
    fffind: "switched off in /tbox",
  }),
  section: { next: true, last: false },
};

export const stories: Story[] = Object.entries({ off, on, "with tools left out": hindered }).map(([name, report]) => ({
  name: `search discipline ${name}`,
  element: <Discipline report={report} />,
  text: true,
}));
