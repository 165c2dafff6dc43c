import type { ReactElement } from "react";
import { createStore } from "zustand/vanilla";
import { Reading } from "../../components/common/reading.tsx";
import { Suggest } from "../../components/suggest/suggest.tsx";
import type { Progress } from "../../src/archive/progress.ts";
import type { Usage } from "../../src/features/suggest/usage.ts";
import { ENTRY } from "../../src/policy/entries.ts";
import { Refusal } from "../../src/util/refusal.ts";
import { sampleSnapshot } from "../sample-snapshot.ts";
import { SAMPLE_TOOLS } from "../sample-tools.ts";
import { ctrl, KEY, type Story } from "../story.ts";
import { sampleUsage } from "./sample-usage.ts";

const typical = sampleUsage(
  41,
  { mcp__github__get_issue: 58, mcp__github__search_code: 17, mcp__github__create_pull_request: 9, lens_symbols: 112 },
  { task_add: 2, task_list: 2, lens_references: 33 },
);
const damaged = [{ path: "/sessions/2026-03-02T14-05.jsonl", cause: "it does not start with a session header" }];
const allCalled = sampleUsage(12, Object.fromEntries(SAMPLE_TOOLS.map(({ name }, index) => [name, index + 1])));

const focused = sampleSnapshot({
  entries: [{ customType: ENTRY.mode, data: { mode: "allowlist", allowlist: ["portal.web", "tbox.ext@lens"] } }],
});

const suggest = (usage: Usage, onApply = (): void => {}): ReactElement => <Suggest usage={usage} onApply={onApply} />;
const reading = (progress: Progress): ReactElement => (
  <Reading title="/tbox suggest" progress={createStore(() => progress)} finished={new Promise(() => {})} />
);
const refuse = (): void => {
  throw new Refusal("Focus is on, so toggles are refused. Leave it with /tbox focus off.");
};

export const stories: Story[] = [
  { name: "suggest", element: suggest(typical) },
  {
    name: "suggest, ticked",
    element: suggest(typical),
    keys: [KEY.enter, KEY.down, KEY.enter, KEY.down, KEY.enter, KEY.down, KEY.down, KEY.tab],
  },
  { name: "suggest, a dependent goes along", element: suggest(typical), keys: ["portal.web", KEY.enter] },
  { name: "suggest, a requirement stays", element: suggest(sampleUsage(9, { learn_site: 4 })), keys: ["portal.web"] },
  { name: "suggest, no match", element: suggest(typical), keys: ["zzzz"] },
  { name: "suggest, refused", element: suggest(typical, refuse), snapshot: focused, keys: [ctrl("a"), ctrl("s")] },
  { name: "suggest, damaged files", element: suggest({ ...typical, damaged, older: 12 }), keys: [KEY.end, KEY.up] },
  { name: "suggest, too few sessions", element: suggest({ ...sampleUsage(3, {}), damaged }) },
  { name: "suggest, nothing to cut", element: suggest(allCalled) },
  { name: "suggest as text", element: suggest({ ...typical, damaged }), text: true },
  { name: "suggest, looking for files", element: reading({ filesDone: 0, files: 0, bytesDone: 0, bytes: 0 }) },
  { name: "suggest, reading", element: reading({ filesDone: 17, files: 41, bytesDone: 88e6, bytes: 209e6 }) },
];
