import { realpathSync } from "node:fs";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import type { JsonObject } from "../util/json.ts";
import { Refusal } from "../util/refusal.ts";
import { fieldsOf, type Misfit } from "../util/shape.ts";
import { readJsonFile } from "./json-file.ts";
import { updateJsonFile } from "./update-json-file.ts";

const LIST = Type.Object({ projects: Type.Optional(Type.Array(Type.String())) });

/** A file of ours that lists project folders. Both functions throw a refusal if it holds something else. */
interface FolderList {
  readonly has: (folder: string) => boolean;
  readonly set: (folder: string, isListed: boolean) => Promise<void>;
}

export function folderList(name: string): FolderList {
  const path = (): string => join(getAgentDir(), "pi-tbox", name);
  const foldersIn = (file: JsonObject): readonly string[] => {
    const misfits: Misfit[] = [];
    const { projects = [] } = fieldsOf(LIST, file, misfits);
    if (misfits.length > 0 && projects.length === 0) {
      throw new Refusal(`projects in ${path()} must be a list of paths. Fix it, then try again.`);
    }
    return projects;
  };
  return {
    has: (folder) => foldersIn(readJsonFile(path())).includes(realpathSync(folder)),
    set(folder, isListed) {
      const real = realpathSync(folder);
      return updateJsonFile(path(), (file) => {
        const others = foldersIn(file).filter((other) => other !== real);
        return { v: 1, ...file, projects: isListed ? [...others, real] : others };
      });
    },
  };
}
