import type { ReactElement } from "react";
import { createContext, use, useMemo } from "react";
import { useEnvironment, type ViewEnvironment } from "../../../hooks/environment.ts";
import { useSnapshot } from "../../../hooks/use-selector.ts";
import type { NextTurn } from "../../../src/cost/books.ts";
import { dollars, percent } from "../../../src/cost/estimate.ts";
import type { HeadFacts } from "../../../src/features/toolsets/screen/head.ts";
import type { ScreenIntents } from "../../../src/features/toolsets/screen/props.ts";
import { stillSentChars } from "../../../src/store/cache.ts";
import { selectProfile } from "../../../src/store/profile.ts";
import type { Snapshot } from "../../../src/store/snapshot.ts";
import { sum } from "../../../src/util/lists.ts";
import { excerpt, grouped } from "../../../src/util/text.ts";
import type { Line } from "../../common/line.ts";
import { strong, toned, widthOf } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { choicesLine } from "../../common/list-lines.ts";
import { useReportWidth } from "../../common/scroll-panel.tsx";
import { windowSize } from "../cost/cost-fields.ts";
import { windowBar } from "./window-bar.ts";

export const HEAD_ROWS = 3;

/** With the next request, which takes long enough in a large session to be worked out once for all tabs. */
export interface ScreenFacts extends HeadFacts {
  readonly next: NextTurn;
}

interface HeadProps extends Pick<ScreenIntents, "switches"> {
  readonly facts: ScreenFacts;
}

/** The context window as the next request would fill it, and what is switched on to keep that small. */
export function Head({ facts, switches }: HeadProps): ReactElement {
  const snapshot = useSnapshot();
  const width = useReportWidth();
  const lines = useMemo(() => headLines(snapshot, facts, width), [snapshot, facts, width]);
  return (
    <>
      <Lines marginLeft={1} lines={lines} />
      <Switches switches={switches} />
    </>
  );
}

export function Switches({ switches }: Pick<HeadProps, "switches">): ReactElement {
  const { keysOf } = useEnvironment();
  return <Lines marginLeft={1} lines={[switchLine(useSnapshot(), switches, keysOf)]} />;
}

function switchLine(snapshot: Snapshot, switches: HeadProps["switches"], keysOf: ViewEnvironment["keysOf"]): Line {
  return switches
    .filter(({ isMinor, state }) => !isMinor || state(snapshot) !== "off")
    .toSorted((a, b) => Number(a.isMinor ?? false) - Number(b.isMinor ?? false))
    .flatMap(({ label, binding, isMinor, state }, at) => {
      const word = state(snapshot);
      const [key] = isMinor ? [] : keysOf(binding);
      return [
        toned("dim", at > 0 ? " · " : ""),
        toned("muted", `${label} `),
        word === "off" ? word : strong(word, "success"),
        toned("dim", key ? ` (${key})` : ""),
      ];
    });
}

function headLines(snapshot: Snapshot, { promptChars, next }: ScreenFacts, width: number): Line[] {
  const toolChars = snapshot.bill().total + sum(stillSentChars(snapshot).values());
  const { tokens: all, conversationTokens } = next;
  const toolTokens = Math.round(((all - conversationTokens) * toolChars) / Math.max(1, toolChars + promptChars));
  const parts = [
    { name: "prompt", glyph: "▒", tone: "muted", tokens: all - conversationTokens - toolTokens },
    { name: "tools", glyph: "█", tone: "accent", tokens: toolTokens },
    { name: "conversation", short: "talk", glyph: "▓", tone: "success", tokens: conversationTokens },
  ] as const;
  const window = snapshot.pricer().basis.model?.contextWindow ?? 0;
  const cap = snapshot.cap();
  const share = window > 0 ? `${percent(all / window)} of ${windowSize(window)}` : `~${grouped(all)} tokens`;
  const total: Line = [
    toned("muted", " next request "),
    strong(share, window > 0 && all > window ? "error" : undefined),
  ];
  const legend = (isShort: boolean): Line =>
    parts.flatMap((part, at) => [
      at > 0 ? "  " : "",
      toned(part.tone, part.glyph),
      toned("muted", ` ${isShort && "short" in part ? part.short : part.name} `),
      window > 0 ? percent(part.tokens / window) : grouped(part.tokens),
    ]);
  const bar = windowBar(parts, window, cap, Math.max(6, width - widthOf(total)));
  return [[...bar, ...total], legend(widthOf(legend(false)) > width)];
}

export const TabNames = createContext<readonly string[]>([]);

/** The row of tabs, with the present one in brackets. Call it while rendering. */
export function tabsLine(present: string): Line {
  return choicesLine(use(TabNames), present);
}

/** The profile, and the session's spend. */
export function stateLine(snapshot: Snapshot, { cost }: HeadFacts, width: number): Line {
  const profile = selectProfile(snapshot);
  const name = profile ? `${excerpt(profile.name, 16)}${profile.modified ? " (modified)" : ""}` : "no profile";
  const words = [
    snapshot.ledger.focus ? "focus" : name,
    `${cost > 0 ? dollars(cost) : "$0"}${width < 70 ? "" : " spent"}`,
  ];
  return [toned("muted", words.join(" · "))];
}
