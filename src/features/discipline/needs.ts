import type { Needs } from "../feature.ts";

export type Uses = Needs<"store" | "refresh" | "updateSettings" | "activationFor" | "activeTools">;
