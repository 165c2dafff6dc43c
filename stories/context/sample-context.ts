import { contextTab } from "../../components/context/context-tab.tsx";
import type { ContextIntents, ContextReading } from "../../src/features/context/intents.ts";
import type { ContextReport } from "../../src/features/context/report.ts";
import type { ScreenProps } from "../../src/features/toolsets/screen/props.ts";
import type { ResultActions } from "../../src/store/results.ts";
import { refuse } from "../story.ts";

export const SAMPLE_REPORT: ContextReport = {
  estimated: false,
  revised: false,
  requests: 41,
  total: { chars: 171_900, tokens: 42_975, contextShare: 0.215, price: 0.129, cachedPrice: 0.0129 },
  parts: Object.entries({
    results: 118_400,
    declarations: 24_577,
    calls: 14_300,
    "messages:assistant": 6_100,
    "file:/home/me/app/AGENTS.md": 3_900,
    "messages:user": 1_450,
    "prompt:rules": 1_200,
    other: 1_083,
    "prompt:tools": 480,
    "skill:release-notes": 250,
    "skill:tidy": 160,
  }).map(([id, chars]) => ({ id, chars, tokens: Math.round(chars / 4) })),
  results: [
    { tool: "read", calls: 5, chars: 81_000, tokens: 20_250 },
    { tool: "bash", calls: 17, chars: 28_900, tokens: 7_225 },
    { tool: "mcp__github__get_issue", calls: 3, chars: 8_500, tokens: 2_125 },
  ],
  usage: { input: 9_200, output: 7_400, cacheRead: 1_012_000, cacheWrite: 96_300, cost: 0.8033 },
  cacheShare: 0.906,
  cacheLosses: [
    { request: 12, at: "2026-03-02T14:05:00Z", tokens: 18_200, cause: "the tools changed (/tbox +memory off)" },
    { request: 30, at: "2026-03-02T14:40:00Z", tokens: 35_100, cause: "it expired, after 22 idle minutes" },
  ],
  steps: [
    { command: "fold on", text: "Fold old tool results", chars: 76_300, tokens: 19_075 },
    { command: "all auto --on", text: "Put every toolset that is on, on demand", chars: 21_143, tokens: 5_286 },
  ],
};

const SAMPLE_RESULTS = (
  [
    ["package-lock.json", 9_100, "cut"],
    ["src/auth/session.ts", 6_400, undefined],
    ["README.md", 42, "folded"],
    ["docs/design.md", 3_300, "kept"],
    ["src/auth/token.ts", 1_408, undefined],
  ] as const
).map(([subject, tokens, fate]) => ({ id: subject, tool: "read", subject, fate, tokens }));

export const SAMPLE_RESULT_ACTIONS: ResultActions = {
  fold: () =>
    "Folded read src/auth/session.ts (−6,358 tokens a request). /tbox undo takes that back.\n" +
    "The next request re-bills the cached prefix once: about 21,400 tokens ($0.07).",
  keep: refuse,
};

export function sampleContext(
  reading: Partial<ContextReading> = {},
  intents: Partial<ContextIntents> = {},
): ScreenProps["tabs"][number] {
  const read = (): ContextReading => ({
    report: SAMPLE_REPORT,
    sent: SAMPLE_RESULTS,
    steps: [refuse, refuse],
    ...reading,
  });
  return { name: "Context", View: contextTab({ read, results: SAMPLE_RESULT_ACTIONS, ...intents }) };
}
