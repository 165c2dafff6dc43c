import type { Binding } from "../../../hooks/keys.ts";
import { KEYS } from "../../../hooks/keys.ts";
import type { ScreenIntents } from "../../../src/features/toolsets/screen/props.ts";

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

type GuideRow = readonly [string, ...Binding[]];

/** What `?` shows. */
export function keyGuide(switches: ScreenIntents["switches"]): Record<string, GuideRow[]> {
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
      ...switches.map(({ guide, binding }): GuideRow => [guide, binding]),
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
