import type { Binding } from "../../../hooks/keys.ts";
import { KEYS } from "../../../hooks/keys.ts";
import type { ScreenIntents } from "../../../src/features/toolsets/screen/props.ts";
import type { GuideRow } from "../../common/tab.ts";

export const SCREEN_KEYS = {
  open: KEYS.open,
  close: KEYS.close,
  onDemand: { id: "tbox.list.onDemand", keys: ["tab"] },
  toggle: { id: "tbox.screen.toggle", keys: ["space"] },
  keys: { id: "tbox.screen.keys", keys: ["?"] },
  tab: { id: "tbox.screen.tab", keys: ["ctrl+t"] },
  allOnDemand: { id: "tbox.screen.allOnDemand", keys: ["ctrl+a"] },
  bestStep: { id: "tbox.screen.bestStep", keys: ["ctrl+y"] },
  profile: { id: "tbox.screen.profile", keys: ["ctrl+p"] },
  inspectorUp: { id: "tbox.screen.inspectorUp", keys: ["shift+up"] },
  inspectorDown: { id: "tbox.screen.inspectorDown", keys: ["shift+down"] },
} as const satisfies Record<string, Binding>;

/** What `?` shows. `own` are the keys of a tab that has few of the others. */
export function keyGuide(
  switches: ScreenIntents["switches"],
  own?: readonly GuideRow[],
): Record<string, readonly GuideRow[]> {
  const flips = switches.map(({ guide, binding }): GuideRow => [guide, binding]);
  if (own) return { "This tab": own, "The screen": [...flips, ["The next tab", SCREEN_KEYS.tab]] };
  return {
    "The selected row": [
      ["Switch it on or off", KEYS.confirm, SCREEN_KEYS.toggle],
      ["Put it on demand, or back on", SCREEN_KEYS.onDemand],
      ["Open or close it", SCREEN_KEYS.open, SCREEN_KEYS.close],
      ["Scroll what is said of it", SCREEN_KEYS.inspectorUp, SCREEN_KEYS.inspectorDown],
    ],
    "A result, in Context": [
      ["Fold it now", KEYS.foldResult],
      ["Keep it whole for good", KEYS.keepResult],
    ],
    "The bill": [
      ["Take the best step, in Tools", SCREEN_KEYS.bestStep],
      ["Put all that is on, on demand", SCREEN_KEYS.allOnDemand],
      ...flips,
      ["Pick a profile", SCREEN_KEYS.profile],
      ["Keep these states for new sessions, as a profile", KEYS.save],
      ["Undo", KEYS.undo],
    ],
    "The screen": [
      ["The next tab", SCREEN_KEYS.tab],
      ["Order by tokens, spending, calls or name", KEYS.order],
      ["Clear the search, or close", KEYS.cancel],
    ],
  };
}
