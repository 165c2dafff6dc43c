import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import type { Groups } from "../core/groups.ts";
import { objectIn, stringsIn } from "../core/json.ts";
import { readJsonFile } from "./json-file.ts";

export function groupsPath(): string {
  return join(getAgentDir(), "pi-tbox", "groups.json");
}

/** Read afresh each time, as other Pi processes share the file. Throws a refusal if it is corrupt. */
export function readGroups(): Groups {
  const stored = Object.entries(readJsonFile(groupsPath()));
  return new Map(stored.map(([name, group]) => [name, stringsIn(objectIn(group).toolsets)]));
}
