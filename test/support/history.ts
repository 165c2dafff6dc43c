import { join } from "node:path";
import { readHistory } from "../../src/archive/history.ts";
import { basisOf } from "./basis.ts";
import { scratchFolder } from "./scratch.ts";

/** The statements of the sessions in a folder. */
export function historyIn(folder, { project, most, since, ...reading } = {}) {
  return readHistory(
    { folders: { paths: [folder], project }, most, since },
    { basis: basisOf(), indexPath: join(scratchFolder(), "index"), signal: new AbortController().signal, ...reading },
  );
}
