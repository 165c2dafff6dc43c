import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { findGroup, type Groups, storedName } from "../policy/groups.ts";
import { itemsIn, type JsonObject, objectIn } from "../util/json.ts";
import { Refusal } from "../util/refusal.ts";
import { fieldsOf, NAMES } from "../util/shape.ts";
import { keyPath, quoted } from "../util/text.ts";
import { readJsonFile } from "./json-file.ts";
import { updateJsonFile } from "./update-json-file.ts";

const GROUP = Type.Object({ toolsets: NAMES });

function groupsPath(): string {
  return join(getAgentDir(), "pi-tbox", "groups.json");
}

/** Read afresh each time, as other Pi processes share the file. Throws a refusal if it is corrupt. */
export function readGroups(): Groups {
  return readGroupsAndProblems().groups;
}

/** The groups, and a sentence for each key of the file that holds something else. */
export function readGroupsAndProblems(): { groups: Groups; problems: string[] } {
  const groups = new Map<string, string[]>();
  const problems: string[] = [];
  for (const [name, group] of Object.entries(readJsonFile(groupsPath()))) {
    const ids = idsIn(group);
    if (ids) groups.set(name, ids);
    else problems.push(notAGroup(name).message);
    if (itemsIn(objectIn(group).toolsets).some((id) => typeof id !== "string")) {
      problems.push(`${keyPath([name, "toolsets"])} in ${groupsPath()} must hold ids in quotes. The rest is ignored.`);
    }
  }
  return { groups, problems };
}

/** The ids of a group that must exist. */
export function readGroup(name: string): readonly string[] {
  return readGroupIfAny(name) ?? findGroup(readGroups(), name);
}

export function readGroupIfAny(name: string): readonly string[] | undefined {
  return lookUp(readJsonFile(groupsPath()), name).ids;
}

/** `change` gets the ids that are stored while the lock is held, or nothing for a new group. */
export function updateGroup(
  name: string,
  change: (ids: readonly string[] | undefined) => readonly string[],
): Promise<void> {
  return updateJsonFile(groupsPath(), (file) => {
    const { key, ids } = lookUp(file, name);
    const group = ids ? objectIn(file[key]) : {};
    const unknownItems = itemsIn(group.toolsets).filter((item) => typeof item !== "string");
    // A computed key, unlike an assignment, makes even `__proto__` an ordinary property.
    return { ...file, [key]: { ...group, toolsets: [...change(ids), ...unknownItems] } };
  });
}

export function removeGroup(name: string): Promise<void> {
  return updateJsonFile(groupsPath(), (file) => {
    const { [lookUp(file, name).key]: _removed, ...rest } = file;
    return rest;
  });
}

function lookUp(file: JsonObject, name: string): { key: string; ids?: readonly string[] } {
  const key = storedName(Object.keys(file), name);
  if (key === undefined) return { key: name.normalize() };
  const ids = idsIn(file[key]);
  if (!ids) throw notAGroup(key);
  return { key, ids };
}

function idsIn(group: unknown): string[] | undefined {
  return fieldsOf(GROUP, group).toolsets?.flatMap((id) => id.trim() || []);
}

function notAGroup(key: string): Refusal {
  return new Refusal(
    `${quoted(key)} in ${groupsPath()} is not a group, and is left as it is. A group has the form { "toolsets": ["<id>"] }.`,
  );
}
