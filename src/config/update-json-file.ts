import fs from "node:fs";
import { dirname } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type JsonObject, objectIn } from "../util/json.ts";
import { readJsonFile } from "./json-file.ts";
import { cannotWrite, destinationOf } from "./writing.ts";

/** Longer than the ten seconds after which the lock of a killed process counts as stale. */
const LOCK_WAIT_MS = 15_000;

/**
 * Re-reads the file under Pi's own lock, and replaces it atomically with what `edit` returns.
 * A corrupt file, or an `edit` that throws or changes nothing, leaves it untouched.
 */
export async function updateJsonFile(path: string, edit: (current: JsonObject) => JsonObject): Promise<void> {
  const [{ default: lockfile }, { writeFileSync: replaceAtomically }] = await Promise.all([
    import("proper-lockfile"),
    import("atomically"),
  ]);
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
    // The default onCompromised throws from a timer, which would end Pi.
    const unlock = await whenFree(() => lockfile.lockSync(path, { realpath: false, onCompromised: () => {} }));
    // Synchronous from here on: a Pi that starts while the lock is held ignores its settings.
    try {
      const current = readJsonFile(path);
      const before = JSON.stringify(current, null, 2);
      const after = JSON.stringify(edit(current), null, 2);
      // The library's own write takes a short one, as on a full disk, for a success. Node's throws.
      const tmpCreated = (temporary: string): void => fs.writeFileSync(temporary, `${after}\n`);
      if (after !== before) replaceAtomically(writableTarget(path), undefined, { tmpCreated });
    } finally {
      unlock();
    }
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/** Retries only while another process has the lock: a read-only folder must fail at once. */
async function whenFree(lock: () => () => void): Promise<() => void> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      return lock();
    } catch (error) {
      if (objectIn(error).code !== "ELOCKED" || Date.now() > deadline) throw error;
      await delay(5 + Math.random() * 20);
    }
  }
}

/** A rename would replace a read-only file, or a link whose target does not exist yet. */
function writableTarget(path: string): string {
  if (fs.existsSync(path)) fs.accessSync(path, fs.constants.W_OK);
  return destinationOf(path);
}
