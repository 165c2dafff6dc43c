import { type FileHandle, mkdir, open, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { objectIn } from "../../../util/json.ts";
import { Refusal } from "../../../util/refusal.ts";
import { plural, safeText } from "../../../util/text.ts";
import type { Invocation } from "../../feature.ts";
import { alreadyExists, cannotWrite, chooseDestination, type Destination } from "./destination.ts";
import { exportDocument, SECRETS_WARNING, type Selection } from "./markdown.ts";

/** Chooser, confirmation, file. Tells whether it saved: false means that the user backed out. */
export async function exportRecords(
  { ctx, reply }: Invocation,
  sessionId: string,
  selection: Selection,
  path: string,
): Promise<boolean> {
  if (!ctx.hasUI) {
    throw new Refusal(
      "An export must be confirmed, and this mode has no dialogs. Export from Pi's terminal or RPC mode, or use /blackbox text.",
    );
  }
  const now = Date.now();
  const session = sessionId.replace(/[^\w-]/g, "_");
  const fileName = `${new Date(now).toISOString().replace(/[:.]/g, "-")}_${session}.md`;
  const destination = await chooseDestination(ctx, fileName, path);
  if (!destination) return false;

  const count = plural(selection.records.length, "record");
  if (!(await ctx.ui.confirm(`Export ${count}?`, `${safeText(destination.file)}\n\n${SECRETS_WARNING}`))) return false;
  await writePrivately(destination, exportDocument(selection, session, now));
  await reply.say(`Exported ${count} to ${destination.file}`);
  return true;
}

async function writePrivately({ file, createsFolder }: Destination, content: Iterable<string>): Promise<void> {
  let handle: FileHandle | undefined;
  try {
    if (createsFolder) await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    // Exclusive, as a file or a link may have appeared while the dialog was open.
    handle = await open(file, "wx", 0o600);
    await writeFile(handle, content);
  } catch (error) {
    if (handle) await rm(file, { force: true });
    const { code, syscall } = objectIn(error);
    throw code === "EEXIST" && syscall === "open" ? alreadyExists(file) : cannotWrite(file, error);
  } finally {
    await handle?.close();
  }
}
