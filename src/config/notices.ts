// What the user has been told unasked, so that it is said once.
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { fieldsOf, type Shaped } from "../util/shape.ts";
import { readJsonFile } from "./json-file.ts";
import { updateJsonFile } from "./update-json-file.ts";

const NOTICES = Type.Object({ toolShare: Type.Number(), spend: Type.Boolean() });

type Notices = Partial<Shaped<typeof NOTICES>>;

function noticesPath(): string {
  return join(getAgentDir(), "pi-tbox", "notices.json");
}

/** A file that cannot be read, like one that cannot be written, costs one notice too many. */
export function readNotices(): Notices {
  try {
    return fieldsOf(NOTICES, readJsonFile(noticesPath()));
  } catch {
    return {};
  }
}

export function recordNotice(told: Notices): Promise<void> {
  return updateJsonFile(noticesPath(), (file) => ({ ...file, v: 1, ...told })).catch(() => {});
}
