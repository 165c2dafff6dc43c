import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, Refusal } from "../util/refusal.ts";

/** Never replaces a file. */
export function createFile(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    if (existsSync(path)) throw new Refusal(`${path} exists already. Edit it, or choose another name.`);
    throw new Refusal(`Cannot write ${path}: ${messageOf(error)}. Check that its folder is writable, then try again.`);
  }
}
