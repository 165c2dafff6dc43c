import type { ReactElement } from "react";
import { lazyTab } from "../../components/common/lazy-tab.tsx";
import { Screen } from "../../components/toolsets/screen/screen.tsx";
import { partKey } from "../../src/archive/statement.ts";
import { registered } from "../../src/commands/controls.ts";
import { type ScreenIntents, type ScreenProps, TOOLS_TAB } from "../../src/features/toolsets/screen/props.ts";
import { type Spending, spendingOf } from "../../src/features/toolsets/screen/spending.ts";
import { sampleContext } from "../context/sample-context.ts";
import { SAMPLE_FEATURES } from "../sample-features.ts";
import { refuse } from "../story.ts";

/** The stories that open it bring their own, as a month takes a moment to make up. */
const UNOPENED_SPEND = { name: "Spend", View: lazyTab(() => new Promise(() => {})) };

const FACTS = { promptChars: 6_000, cost: 0.8033 };

const SPENT = {
  "tool:read": { declaration: 0.0031, calls: 0.0094, results: 0.2412 },
  "tool:bash": { declaration: 0.0028, calls: 0.0311, results: 0.0873 },
  "tool:mcp__github__get_issue": { declaration: 0.0104, calls: 0.0012, results: 0.0251 },
  "tool:mcp__github__merge_pull_request": { declaration: 0.0105 },
  "tool:mcp__github__list_commits": { declaration: 0.0104 },
  "tool:mcp__github__search_code": { declaration: 0.0104 },
  "tool:web_search": { declaration: 0.0029 },
  "tool:lens_symbols": { declaration: 0.0017, calls: 0.0008, results: 0.0066 },
};

/** `price` is 0 for a model that has none. */
export function sampleSpending(price = 1): Spending {
  const amounts = Object.entries(SPENT).flatMap(([part, details]) =>
    Object.entries(details).map(([detail, cost]) => [
      partKey(part, detail),
      { cost: cost * price, tokens: cost * 2e6 },
    ]),
  );
  return spendingOf(Object.fromEntries(amounts));
}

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
    bestStep: () => null,
    spending: () => spendingOf({}),
  };
  const start = { tab: TOOLS_TAB, tabs: [sampleContext(), UNOPENED_SPEND], flat: false, filter: undefined, query: "" };
  return <Screen {...start} {...props} intents={{ ...idle, ...intents }} />;
}
