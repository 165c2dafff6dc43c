import type { Needs } from "../../pi/session.ts";

export type Uses = Needs<
  | "store"
  | "refresh"
  | "updateSettings"
  | "appendEntry"
  | "registerTools"
  | "activationFor"
  | "compactsAt"
  | "activeTools"
>;
