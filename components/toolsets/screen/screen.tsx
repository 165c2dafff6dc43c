import type { ReactElement } from "react";
import { useState } from "react";
import { useSelector } from "../../../hooks/use-selector.ts";
import type { ScreenProps } from "../../../src/features/toolsets/screen/props.ts";
import { Layer } from "../../common/layer.tsx";
import { ContextTab } from "./context-tab.tsx";
import { KeyGuide } from "./key-guide.tsx";
import { ToolsTab } from "./tools-tab.tsx";

/** What `/tbox` opens in the terminal. */
export function Screen(props: ScreenProps): ReactElement {
  const { intents } = props;
  const [tab, setTab] = useState(props.tab);
  const [showsKeys, setShowsKeys] = useState(false);
  const facts = useSelector(intents.head);
  const frame = {
    facts,
    intents,
    onTab: () => setTab(tab === "tools" ? "context" : "tools"),
    onKeys: () => setShowsKeys(true),
  };
  return (
    <>
      <Layer onTop={tab === "tools" && !showsKeys}>
        <ToolsTab {...props} {...frame} />
      </Layer>
      {tab === "context" && (
        <Layer onTop={!showsKeys}>
          <ContextTab {...frame} />
        </Layer>
      )}
      {showsKeys && <KeyGuide onBack={() => setShowsKeys(false)} />}
    </>
  );
}
