import type { ReactElement } from "react";
import { useMemo, useState } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { KEYS } from "../../../hooks/keys.ts";
import { useSnapshot } from "../../../hooks/use-selector.ts";
import { type ScreenProps, TOOLS_TAB } from "../../../src/features/toolsets/screen/props.ts";
import { Layer } from "../../common/layer.tsx";
import type { GuideRow, TabFrame } from "../../common/tab.ts";
import { HEAD_ROWS, Head, Switches, stateLine, TabNames, tabsLine } from "./head.tsx";
import { KeyGuide } from "./key-guide.tsx";
import { SCREEN_KEYS } from "./keys.ts";
import { ToolsTab } from "./tools-tab.tsx";
import { screenActions, type TabProps } from "./use-screen-actions.ts";

/** What `/tbox` opens in the terminal. */
export function Screen(props: ScreenProps): ReactElement {
  const { intents, tabs } = props;
  const [tab, setTab] = useState(props.tab);
  const [guide, setGuide] = useState<{ own?: readonly GuideRow[] }>();
  const showsKeys = guide !== undefined;
  const snapshot = useSnapshot();
  const facts = useMemo(() => ({ ...intents.head(snapshot), next: snapshot.nextRequest() }), [intents, snapshot]);
  const names = useMemo(() => [TOOLS_TAB, ...tabs.map(({ name }) => name)], [tabs]);
  const next = names[(names.indexOf(tab) + 1) % names.length] ?? TOOLS_TAB;
  const shared = {
    facts,
    intents,
    onTab: () => setTab(next),
    onKeys: (own?: readonly GuideRow[]) => setGuide({ own }),
  };
  const other = tabs.find(({ name }) => name === tab);
  return (
    <TabNames value={names}>
      <Layer onTop={!other && !showsKeys}>
        <ToolsTab {...props} {...shared} isShown={!other} />
      </Layer>
      {other && (
        <Layer onTop={!showsKeys}>
          <RegisteredTab {...shared} tab={other} next={next} said={tab === props.tab ? props.said : undefined} />
        </Layer>
      )}
      {guide && <KeyGuide switches={intents.switches} own={guide.own} onBack={() => setGuide(undefined)} />}
    </TabNames>
  );
}

interface RegisteredTabProps extends TabProps, Pick<TabFrame, "said"> {
  readonly tab: ScreenProps["tabs"][number];
  readonly next: string;
}

function RegisteredTab({ tab, next, said, facts, intents, onTab, onKeys }: RegisteredTabProps): ReactElement {
  const { close, width } = useEnvironment();
  const snapshot = useSnapshot();
  const summary = useMemo(() => stateLine(snapshot, facts, width), [snapshot, facts, width]);
  const keys: TabFrame["keys"] = (attempt, guide) => [
    ...screenActions(intents, attempt, close).map((key) => ({
      ...key,
      label: key.binding === KEYS.undo ? "undo" : undefined,
    })),
    { binding: SCREEN_KEYS.tab, run: onTab, label: next.toLowerCase() },
    { binding: SCREEN_KEYS.keys, run: () => onKeys(guide), label: "keys" },
    { binding: KEYS.cancel, run: close, label: "close" },
  ];
  return (
    <tab.View
      title={tabsLine(tab.name)}
      summary={summary}
      head={<Head facts={facts} switches={intents.switches} />}
      headRows={HEAD_ROWS}
      switches={<Switches switches={intents.switches} />}
      keys={keys}
      said={said}
    />
  );
}
