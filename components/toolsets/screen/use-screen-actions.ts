import { useEnvironment } from "../../../hooks/environment.ts";
import { KEYS } from "../../../hooks/keys.ts";
import type { KeyAction } from "../../../hooks/use-keymap.ts";
import type { Attempt } from "../../../hooks/use-outcome.ts";
import type { HeadFacts } from "../../../src/features/toolsets/screen/head.ts";
import type { ScreenIntents } from "../../../src/features/toolsets/screen/props.ts";
import { isSwitchedOn } from "../../../src/store/switches.ts";
import { SCREEN_KEYS } from "./keys.ts";

/** What both tabs get from the screen. */
export interface TabProps {
  readonly facts: HeadFacts;
  readonly intents: ScreenIntents;
  readonly onTab: () => void;
  readonly onKeys: () => void;
}

/** The global profile that holds the states which the user keeps. */
const KEPT = "kept";

/** The keys that work in both tabs. Each stands for a command. */
export function useScreenActions({ intents }: TabProps, attempt: Attempt): KeyAction[] {
  const { store, close } = useEnvironment();
  const asking = (line: () => string): (() => void) => attempt(() => intents.ask(line()));
  const flipping = (key: "slim" | "fold"): (() => void) =>
    asking(() => `${key} ${isSwitchedOn(store.getState(), key) ? "off" : "on"}`);
  const pickProfile = (): void => {
    intents.askAfterClosing("profile");
    close();
  };
  return [
    { binding: SCREEN_KEYS.allOnDemand, run: asking(() => "all auto --on") },
    { binding: SCREEN_KEYS.undo, run: asking(() => "undo") },
    { binding: SCREEN_KEYS.slim, run: flipping("slim") },
    { binding: SCREEN_KEYS.fold, run: flipping("fold") },
    { binding: SCREEN_KEYS.profile, run: pickProfile },
    { binding: KEYS.save, run: asking(() => `profile save ${KEPT} --default`), label: "keep" },
  ];
}
