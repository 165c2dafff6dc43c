import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** An empty folder that is removed when the running test finishes. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tbox-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
