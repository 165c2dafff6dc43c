import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { processMemory } from "../config/process-memory.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { selectProblems } from "../store/warnings.ts";
import { grouped, safeText } from "../util/text.ts";

const MOST_LINES = 5;
const TREE_WIDGET = "tbox-tree-warning";

/** A warning that answers no command. `report` is the command that shows all of it. */
export function warn(ctx: ExtensionContext, lines: readonly string[], report: string): void {
  if (lines.length === 0) return;
  const more = lines.length > MOST_LINES ? [`${report} shows ${grouped(lines.length - MOST_LINES)} more.`] : [];
  const text = safeText([...lines.slice(0, MOST_LINES), ...more].join("\n"));
  noteTold(text);
  // With no interface, stdout belongs to the answer.
  if (ctx.hasUI) ctx.ui.notify(text, "warning");
  else process.stderr.write(`${text}\n`);
}

/**
 * A warning for `session_tree`, after which the terminal draws the conversation anew and so wipes a notice. There it
 * stands above the editor instead, until the function that this returns is called.
 */
export function warnAfterTree(ctx: ExtensionContext, lines: readonly string[], report: string): () => void {
  if (ctx.mode !== "tui" || lines.length === 0) {
    warn(ctx, lines, report);
    return () => {};
  }
  const { ui } = ctx;
  ui.setWidget(TREE_WIDGET, [ui.theme.fg("warning", safeText(lines.join("\n")))]);
  return () => ui.setWidget(TREE_WIDGET, undefined);
}

const justTold = (): Map<string, true> => processMemory("just-told");

/** Keeps the next `warnOfSettings` from repeating the lines of a message. */
export function noteTold(text: string): void {
  for (const line of text.split("\n")) justTold().set(line, true);
}

/** Once in a process, and again at a reload, which is how the user tries an edit. */
export function warnOfSettings(ctx: ExtensionContext, snapshot: Snapshot, isReload: boolean): void {
  const told = processMemory<ReadonlySet<string>>("told-problems");
  const problems = selectProblems(snapshot);
  const earlier = isReload ? undefined : told.get(ctx.cwd);
  told.set(ctx.cwd, new Set(problems));
  const news = problems.filter((problem) => !earlier?.has(problem) && !justTold().has(problem));
  warn(ctx, news, "/tbox status");
  justTold().clear();
}
