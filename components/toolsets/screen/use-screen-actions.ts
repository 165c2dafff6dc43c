import { useEnvironment } from "../../../hooks/environment.ts";
import { KEYS } from "../../../hooks/keys.ts";
import type { KeyAction } from "../../../hooks/use-keymap.ts";
import type { Attempt } from "../../../hooks/use-outcome.ts";
import type { ScreenIntents } from "../../../src/features/toolsets/screen/props.ts";
import type { GuideRow } from "../../common/tab.ts";
import type { ScreenFacts } from "./head.tsx";
import { SCREEN_KEYS } from "./keys.ts";

/** What the screen's own tab gets from it. */
export interface TabProps {
  readonly facts: ScreenFacts;
  readonly intents: ScreenIntents;
  readonly onTab: () => void;
  readonly onKeys: (own?: readonly GuideRow[]) => void;
}

export function useScreenActions({ intents }: TabProps, attempt: Attempt): KeyAction[] {
  return screenActions(intents, attempt, useEnvironment().close);
}

/** The keys that work in every tab. Each reaches the action of a command. */
export function screenActions(intents: ScreenIntents, attempt: Attempt, close: () => void): KeyAction[] {
  const keys = [
    { binding: SCREEN_KEYS.allOnDemand, deed: intents.allOnDemand },
    { binding: KEYS.undo, deed: intents.undo },
    ...intents.switches.map(({ binding, flip }) => ({ binding, deed: flip })),
    { binding: SCREEN_KEYS.profile, deed: intents.pickProfile },
    { binding: KEYS.save, deed: intents.keepStates, label: "keep" },
  ];
  return keys.flatMap(({ deed, ...key }) => (deed ? { ...key, run: attempt(() => deed(close)) } : []));
}
