import type { ReactElement } from "react";
import { Screen } from "../../components/toolsets/screen/screen.tsx";
import { registered } from "../../src/commands/controls.ts";
import { type ScreenIntents, type ScreenProps, TOOLS_TAB } from "../../src/features/toolsets/screen/props.ts";
import { sampleContext } from "../context/sample-context.ts";
import { SAMPLE_FEATURES } from "../sample-features.ts";
import { refuse } from "../story.ts";

const FACTS = { promptChars: 6_000, cost: 0.8033, switchedOn: [] };

export function sampleScreen(
  props: Partial<Omit<ScreenProps, "intents">> = {},
  intents: Partial<ScreenIntents> = {},
): ReactElement {
  const idle = {
    setToolset: refuse,
    setTool: refuse,
    setSkills: refuse,
    allOnDemand: refuse,
    undo: refuse,
    pickProfile: refuse,
    keepStates: refuse,
    switches: registered(SAMPLE_FEATURES).switches.map((each) => ({ ...each, flip: refuse })),
    head: () => FACTS,
  };
  const start = { tab: TOOLS_TAB, tabs: [sampleContext()], flat: false, filter: undefined, query: "" };
  return <Screen {...start} {...props} intents={{ ...idle, ...intents }} />;
}
