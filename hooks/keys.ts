import type { KeybindingsManager, KeyId } from "@earendil-works/pi-tui";

/** An action that users can remap, under its `id`, in Pi's keybindings.json. */
export interface Binding {
  readonly id: string;
  readonly keys: readonly KeyId[];
  /** One of Pi's ids, whose remapping applies unless `id` has its own. */
  readonly follows?: string;
}

export const KEYS = {
  up: { id: "tbox.up", keys: ["up"], follows: "tui.select.up" },
  down: { id: "tbox.down", keys: ["down"], follows: "tui.select.down" },
  pageUp: { id: "tbox.pageUp", keys: ["pageUp"], follows: "tui.select.pageUp" },
  pageDown: { id: "tbox.pageDown", keys: ["pageDown"], follows: "tui.select.pageDown" },
  first: { id: "tbox.first", keys: ["home"] },
  last: { id: "tbox.last", keys: ["end"] },
  top: { id: "tbox.top", keys: ["ctrl+home"], follows: "tui.altScreen.top" },
  bottom: { id: "tbox.bottom", keys: ["ctrl+end"], follows: "tui.altScreen.bottom" },
  confirm: { id: "tbox.confirm", keys: ["enter"], follows: "tui.select.confirm" },
  cancel: { id: "tbox.cancel", keys: ["escape", "ctrl+c"], follows: "tui.select.cancel" },
  checkAll: { id: "tbox.checkAll", keys: ["ctrl+a"], follows: "app.models.enableAll" },
  clearAll: { id: "tbox.clearAll", keys: ["ctrl+x"], follows: "app.models.clearAll" },
  open: { id: "tbox.list.open", keys: ["right"] },
  close: { id: "tbox.list.close", keys: ["left"] },
  undo: { id: "tbox.screen.undo", keys: ["ctrl+z"] },
  foldResult: { id: "tbox.result.fold", keys: ["ctrl+f"] },
  keepResult: { id: "tbox.result.keep", keys: ["ctrl+k"] },
  order: { id: "tbox.order", keys: ["ctrl+r"] },
  save: { id: "tbox.save", keys: ["ctrl+s"], follows: "app.models.save" },
} as const satisfies Record<string, Binding>;

/** Each takes one of the steps that a tab offers. */
export const STEP_KEYS: readonly Binding[] = [
  { id: "tbox.screen.firstStep", keys: ["1"] },
  { id: "tbox.screen.secondStep", keys: ["2"] },
  { id: "tbox.screen.thirdStep", keys: ["3"] },
  { id: "tbox.screen.fourthStep", keys: ["4"] },
];

/** Extensions cannot register keybindings, but Pi keeps the ids that it does not know. */
export function keyResolver(
  manager: Pick<KeybindingsManager, "getUserBindings">,
): (binding: Binding) => readonly KeyId[] {
  const remapped = manager.getUserBindings();
  return ({ id, keys, follows }) =>
    [remapped[id] ?? (follows && remapped[follows]) ?? keys].flat().filter((key) => key !== "");
}
