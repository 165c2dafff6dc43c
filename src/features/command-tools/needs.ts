import type { Needs } from "../feature.ts";

export type Uses = Needs<
  "store" | "refresh" | "registerTools" | "activationFor" | "priceSection" | "activeTools" | "allTools"
>;
