import type { Needs } from "../feature.ts";

export type Uses = Needs<
  | "store"
  | "refresh"
  | "rescan"
  | "refreshSoon"
  | "commit"
  | "refuseInSubagent"
  | "awaitServers"
  | "noticeToolEdit"
  | "callUndeclared"
  | "standIn"
  | "lastRequest"
>;
