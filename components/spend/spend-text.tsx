import type { ReactElement } from "react";
import { useSnapshot } from "../../hooks/use-selector.ts";
import type { Level, Listing } from "../../src/features/spend/level.ts";
import type { Query } from "../../src/features/spend/query.ts";
import { savedIn } from "../../src/features/spend/saved.ts";
import { unitOf } from "../../src/features/spend/tally.ts";
import { whatIfs } from "../../src/features/spend/what-if.ts";
import { grouped } from "../../src/util/text.ts";
import { type Line, toned } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { Panel } from "../common/panel.tsx";
import { section, spaced } from "../common/sections.ts";
import { LISTING_NAMES, rowLines, type Titles } from "./cells.ts";
import { graphLines } from "./graph-lines.ts";
import * as words from "./spend-lines.ts";

interface SpendTextProps {
  readonly query: Query;
  readonly level: Level;
  readonly titles: Titles;
}

const MOST_ROWS = { parts: 15, others: 5 };
const GRAPH = { width: 76, height: 7 };
const WIDTH = 96;

export function SpendText({ query, level, titles }: SpendTextProps): ReactElement {
  const snapshot = useSnapshot();
  const { tally, listings } = level;
  const steps = whatIfs(tally, tally, snapshot);
  const list = (listing: Listing): Line[] => {
    const rows = listings.get(listing) ?? [];
    const shown = rows.slice(0, listing === "part" ? MOST_ROWS.parts : MOST_ROWS.others);
    const more =
      rows.length > shown.length ? [[toned("muted", `and ${grouped(rows.length - shown.length)} more`)]] : [];
    return section(LISTING_NAMES[listing], [...rowLines(shown, shown, level, titles, WIDTH), ...more]);
  };
  const report = (): Line[][] => [
    [words.headingLine(level, [words.describeQuery(query)], Infinity)],
    graphLines(level.graph, unitOf(tally), GRAPH.width, GRAPH.height),
    ...[...listings.keys()].filter((listing) => listing !== "day").map(list),
    section(words.SAVING_HEADING, [
      ...words.whatIfLines(steps, tally, Infinity),
      ...words.savingLines(steps, savedIn(tally, snapshot), level, Infinity),
    ]),
  ];
  const blocks = tally.sessions > 0 ? report() : [[[`${words.describeQuery(query)}. ${words.describeNothing(query)}`]]];
  return (
    <Panel title="Spend" hints={[]}>
      <Lines marginLeft={1} lines={spaced([...blocks, words.leftOutLines(level, Infinity)])} />
    </Panel>
  );
}
