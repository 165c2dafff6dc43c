import type { Needs } from "../../pi/session.ts";

export type Uses = Needs<
  | "store"
  | "refresh"
  | "rescan"
  | "commit"
  | "refuseInSubagent"
  | "updateSettings"
  | "rereadSettings"
  | "awaitServers"
  | "addShortcut"
  | "flag"
>;
