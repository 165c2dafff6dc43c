import type { ReactElement } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { KEYS } from "../../../hooks/keys.ts";
import { hintsOf, useKeymap } from "../../../hooks/use-keymap.ts";
import { useScroll } from "../../../hooks/use-window.ts";
import type { ScreenIntents } from "../../../src/features/toolsets/screen/props.ts";
import type { Field } from "../../common/fields.ts";
import { fieldLines } from "../../common/fields.ts";
import { widest, wrapped } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { Panel, useBodyHeight } from "../../common/panel.tsx";
import { useReportWidth } from "../../common/scroll-panel.tsx";
import { section, spaced } from "../../common/sections.ts";
import type { GuideRow } from "../../common/tab.ts";
import { keyGuide, SCREEN_KEYS } from "./keys.ts";

interface KeyGuideProps extends Pick<ScreenIntents, "switches"> {
  readonly own: readonly GuideRow[] | undefined;
  readonly onBack: () => void;
}

export function KeyGuide({ switches, own, onBack }: KeyGuideProps): ReactElement {
  const { keysOf } = useEnvironment();
  const width = useReportWidth();
  const guide = keyGuide(switches, own);
  const fields = Object.values(guide).map((rows) =>
    rows.map(
      ([label, ...bindings]): Field => [
        hintsOf(
          bindings.map((binding) => ({ binding, label })),
          keysOf,
        )[0]?.keys ?? "unbound",
        label,
      ],
    ),
  );
  const column = widest(fields.flat(), ([keys]) => keys.length);
  const blocks = Object.keys(guide).map((heading, at) => section(heading, fieldLines(fields[at] ?? [], width, column)));
  const lines = spaced([
    ...blocks,
    own
      ? []
      : wrapped("Typing searches. Space and ? are keys only while the search is empty.", width, { tone: "muted" }),
  ]);
  const body = useBodyHeight();
  const { start, end, position, actions } = useScroll(lines.length, body);
  const hints = useKeymap([
    ...actions,
    { binding: KEYS.cancel, run: onBack, label: "back" },
    { binding: SCREEN_KEYS.keys, run: onBack },
  ]);
  return (
    <Panel title="Keys" position={position} hints={hints} bodyHeight={body}>
      <Lines marginLeft={1} lines={lines.slice(start, end)} />
    </Panel>
  );
}
