import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { processMemory } from "../config/process-memory.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { selectProblems } from "../store/warnings.ts";
import { grouped, safeText } from "../util/text.ts";

const MOST_LINES = 5;

/** A warning that answers no command. `report` is the command that shows all of it. */
export function warn(ctx: ExtensionContext, lines: readonly string[], report: string): void {
  if (lines.length === 0) return;
  const more = lines.length > MOST_LINES ? [`${report} shows ${grouped(lines.length - MOST_LINES)} more.`] : [];
  const text = safeText([...lines.slice(0, MOST_LINES), ...more].join("\n"));
  // With no interface, stdout belongs to the answer.
  if (ctx.hasUI) ctx.ui.notify(text, "warning");
  else process.stderr.write(`${text}\n`);
}

/** Once in a process, and again at a reload, which is how the user tries an edit. */
export function warnOfSettings(ctx: ExtensionContext, snapshot: Snapshot, isReload: boolean): void {
  const told = processMemory<ReadonlySet<string>>("told-problems");
  const [problems, earlier] = [selectProblems(snapshot), told.get(ctx.cwd)];
  told.set(ctx.cwd, new Set(problems));
  warn(
    ctx,
    problems.filter((problem) => isReload || !earlier?.has(problem)),
    "/tbox status",
  );
}
