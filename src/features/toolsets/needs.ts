import type { Needs } from "../feature.ts";

export type Uses = Needs<
  | "store"
  | "refresh"
  | "rescan"
  | "refreshSoon"
  | "commit"
  | "awaitServers"
  | "lastRequest"
  | "books"
  | "rereadSettings"
  | "activeTools"
>;
