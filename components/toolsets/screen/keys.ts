import type { Binding } from "../../../hooks/keys.ts";
import { KEYS } from "../../../hooks/keys.ts";

export const SCREEN_KEYS = {
  open: { id: "tbox.list.open", keys: ["right"] },
  close: { id: "tbox.list.close", keys: ["left"] },
  onDemand: { id: "tbox.list.onDemand", keys: ["tab"] },
  toggle: { id: "tbox.screen.toggle", keys: ["space"] },
  keys: { id: "tbox.screen.keys", keys: ["?"] },
  tab: { id: "tbox.screen.tab", keys: ["ctrl+t"] },
  allOnDemand: { id: "tbox.screen.allOnDemand", keys: ["ctrl+a"] },
  undo: { id: "tbox.screen.undo", keys: ["ctrl+z"] },
  profile: { id: "tbox.screen.profile", keys: ["ctrl+p"] },
  slim: { id: "tbox.screen.slim", keys: ["ctrl+l"] },
  fold: { id: "tbox.screen.fold", keys: ["ctrl+o"] },
  inspectorUp: { id: "tbox.screen.inspectorUp", keys: ["shift+up"] },
  inspectorDown: { id: "tbox.screen.inspectorDown", keys: ["shift+down"] },
  firstStep: { id: "tbox.screen.firstStep", keys: ["1"] },
  secondStep: { id: "tbox.screen.secondStep", keys: ["2"] },
} as const satisfies Record<string, Binding>;

/** What `?` shows. */
export const KEY_GUIDE: Readonly<Record<string, readonly (readonly [string, ...Binding[]])[]>> = {
  "The selected row": [
    ["Switch it on or off", KEYS.confirm, SCREEN_KEYS.toggle],
    ["Put it on demand, or back on", SCREEN_KEYS.onDemand],
    ["Show or hide its tools", SCREEN_KEYS.open, SCREEN_KEYS.close],
    ["Scroll what is said of it", SCREEN_KEYS.inspectorUp, SCREEN_KEYS.inspectorDown],
  ],
  "The bill": [
    ["Put all that is on, on demand", SCREEN_KEYS.allOnDemand],
    ["Slim schemas, on or off", SCREEN_KEYS.slim],
    ["Folding of old results, on or off", SCREEN_KEYS.fold],
    ["Pick a profile", SCREEN_KEYS.profile],
    ["Keep these states for new sessions", KEYS.save],
    ["Undo", SCREEN_KEYS.undo],
  ],
  "The screen": [
    ["Tools or Context", SCREEN_KEYS.tab],
    ["Order by cost, calls or name", KEYS.order],
    ["Clear the search, or close", KEYS.cancel],
  ],
};
