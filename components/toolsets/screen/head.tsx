import type { ReactElement } from "react";
import { createContext, use, useMemo } from "react";
import { useSnapshot } from "../../../hooks/use-selector.ts";
import { dollars, percent } from "../../../src/cost/estimate.ts";
import type { HeadFacts } from "../../../src/features/toolsets/screen/head.ts";
import { stillSentChars } from "../../../src/store/cache.ts";
import { selectProfile } from "../../../src/store/profile.ts";
import type { Snapshot } from "../../../src/store/snapshot.ts";
import { sum } from "../../../src/util/lists.ts";
import { excerpt, grouped } from "../../../src/util/text.ts";
import type { Line } from "../../common/line.ts";
import { strong, toned, widthOf } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { useReportWidth } from "../../common/scroll-panel.tsx";
import { windowSize } from "../cost/cost-fields.ts";

export const HEAD_ROWS = 2;

/** Each part has a glyph of its own, so that the bar reads with no colour too. */
const PARTS = [
  { name: "prompt", glyph: "▒", tone: "muted" },
  { name: "tools", glyph: "█", tone: "accent" },
  { name: "conversation", glyph: "▓", tone: "success" },
] as const;

/** The context window as the next request would fill it. */
export function Head({ facts }: { readonly facts: HeadFacts }): ReactElement {
  const snapshot = useSnapshot();
  const width = useReportWidth();
  const lines = useMemo(() => headLines(snapshot, facts, width), [snapshot, facts, width]);
  return <Lines marginLeft={1} lines={lines} />;
}

function headLines(snapshot: Snapshot, { promptChars }: HeadFacts, width: number): Line[] {
  const toolChars = snapshot.bill().total + sum(stillSentChars(snapshot).values());
  const { tokens: all, conversationTokens } = snapshot.nextRequest();
  const toolTokens = Math.round(((all - conversationTokens) * toolChars) / Math.max(1, toolChars + promptChars));
  const tokens = [all - conversationTokens - toolTokens, toolTokens, conversationTokens];
  const [used, window] = [sum(tokens), snapshot.pricer().basis.model?.contextWindow ?? 0];
  const total = window > 0 ? `${percent(used / window)} of ${windowSize(window)}` : `~${grouped(used)} tokens`;
  const columns = Math.max(6, width - total.length - 1);
  const cells = tokens.map((count) =>
    count > 0 ? Math.max(1, Math.floor((count / Math.max(used, window)) * columns)) : 0,
  );
  const spare = columns - sum(cells);
  const largest = cells.indexOf(Math.max(...cells));
  // What rounding leaves over or lacks goes to the largest part, unless there is free room to take it.
  const widths = cells.map((count, at) => (at === largest && (spare < 0 || used >= window) ? count + spare : count));
  const bar = PARTS.map(({ glyph, tone }, at) => toned(tone, glyph.repeat(widths[at] ?? 0)));
  const legend = (short: boolean): Line =>
    PARTS.flatMap(({ name, glyph, tone }, at) => {
      const count = tokens[at] ?? 0;
      const figure = window > 0 ? percent(count / window) : grouped(count);
      return [at > 0 ? "  " : "", toned(tone, glyph), toned("muted", ` ${short && at === 2 ? "talk" : name} `), figure];
    });
  return [
    [
      ...bar,
      toned("borderMuted", "·".repeat(columns - sum(widths))),
      " ",
      strong(total, window > 0 && used > window ? "error" : undefined),
    ],
    legend(widthOf(legend(false)) > width),
  ];
}

export const TabNames = createContext<readonly string[]>([]);

/** The row of tabs, with the present one in brackets. Call it while rendering. */
export function tabsLine(present: string): Line {
  return use(TabNames).flatMap((name, at) => [
    at > 0 ? " " : "",
    name.toLowerCase() === present.toLowerCase() ? strong(`[${name}]`, "accent") : toned("muted", name),
  ]);
}

/** The profile, what is switched on, and the session's spend. */
export function stateLine(snapshot: Snapshot, { cost, switchedOn }: HeadFacts, width: number): Line {
  const profile = selectProfile(snapshot);
  const name = profile ? `${excerpt(profile.name, 16)}${profile.modified ? " (modified)" : ""}` : "no profile";
  const words = [
    snapshot.ledger.focus ? "focus" : name,
    ...(width < 70 ? [] : switchedOn),
    `${cost > 0 ? dollars(cost) : "$0"}${width < 70 ? "" : " spent"}`,
  ];
  return [toned("muted", words.join(" · "))];
}
