import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { objectIn } from "../util/json.ts";
import { cannotWrite } from "./writing.ts";

/** Never replaces a file, and leaves no part of one. False if it exists already. */
export function createFile(path: string, text: string): boolean {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    const { code, syscall } = objectIn(error);
    if (code === "EEXIST" && syscall === "open") return false;
    if (syscall === "write" || syscall === "close") rmSync(path, { force: true });
    throw cannotWrite(path, error);
  }
}
