import { getCurrentSystemMessage } from "@earendil-works/pi-ai";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Snapshot } from "../../store/snapshot.ts";
import { selectProblems } from "../../store/warnings.ts";
import { type Discipline, PI_SEARCH_TOOLS } from "./discipline.ts";
import { PROMPT_SECTION } from "./rules.ts";
import { type Choice, settingOf } from "./setting.ts";

export interface SearchTool {
  readonly name: string;
  readonly registered: boolean;
  readonly active: boolean;
  readonly note: string | null;
}

/** What `/tool-discipline` shows, and prints with `--json`. */
export interface Report extends Choice {
  readonly tools: readonly SearchTool[];
  /** Whether the next prompt has the section, and whether the last one had it. */
  readonly section: { readonly next: boolean; readonly last: boolean };
  /** Whether Pi's prompt tells the model to use bash for file operations. */
  readonly bashRule: boolean;
  readonly warnings: readonly string[];
}

export function buildReport(discipline: Discipline, snapshot: Snapshot, ctx: ExtensionCommandContext): Report {
  const { hiddenTools, customPrompt } = ctx.getSystemPromptOptions();
  const declared = discipline.declared(hiddenTools);
  const tools = [...PI_SEARCH_TOOLS, "ffgrep", "fffind"].map((name) => {
    const registered = snapshot.catalog.tools.has(name);
    const active = snapshot.active.has(name);
    const obstacle = registered || PI_SEARCH_TOOLS.includes(name) ? discipline.obstacle(name) : undefined;
    const hidden = active && !declared.includes(name) ? "declared to scripts only" : null;
    return { name, registered, active, note: obstacle ?? hidden };
  });
  const sent = getCurrentSystemMessage(ctx.sessionManager.buildSessionProjection().messages);
  const hasAny = (names: readonly string[]): boolean => names.some((name) => declared.includes(name));
  const next = discipline.rules(hiddenTools) !== "";
  return {
    ...settingOf(snapshot),
    tools,
    section: { next, last: Boolean(sent?.sections?.[PROMPT_SECTION]) },
    bashRule: !customPrompt && !next && hasAny(["bash", "powershell"]) && !hasAny(PI_SEARCH_TOOLS),
    warnings: selectProblems(snapshot),
  };
}
