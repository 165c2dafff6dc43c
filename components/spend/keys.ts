import type { Binding } from "../../hooks/keys.ts";

export const SPEND_KEYS = {
  period: { id: "tbox.spend.period", keys: ["p"] },
  scope: { id: "tbox.spend.scope", keys: ["s"] },
} as const satisfies Record<string, Binding>;
