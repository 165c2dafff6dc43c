import type { Binding } from "../../hooks/keys.ts";

export const STEP_KEYS: readonly Binding[] = [
  { id: "tbox.screen.firstStep", keys: ["1"] },
  { id: "tbox.screen.secondStep", keys: ["2"] },
];
