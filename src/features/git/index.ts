// Gives a read-only profile a way to read git, which it loses with bash.
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { isOff } from "../../policy/concealed.ts";
import type { LiveState } from "../../policy/drift.ts";
import { ruleReader } from "../../policy/tool-rules.ts";
import type { Feature, Needs } from "../feature.ts";
import { isInRepository } from "./repository.ts";
import { GIT_TOOL, gitTool } from "./tool.ts";

export function git(session: Needs<"store" | "refresh" | "registerTools" | "activationFor">): Feature {
  const tool = gitTool() as ToolDefinition;
  const activation = session.activationFor("git");
  let cwd: string | undefined;
  let isRegistered = false;

  const isDue = (state: LiveState): boolean => isAllowed(state) && cwd !== undefined && isInRepository(cwd);

  /** Declares the tool exactly while it is due. If another extension has taken it, it stays away unless we `insist`. */
  const follow = (insist: boolean): void => {
    const isWanted = isDue(session.store.getState());
    if (!isWanted && !isRegistered) return;
    // Pi cannot unregister a tool, but no route reaches a hidden one.
    if (isWanted !== isRegistered)
      session.registerTools([{ tool: { ...tool, exposure: isWanted ? tool.exposure : "hidden" }, role: "internal" }]);
    isRegistered = isWanted;
    activation.want(isWanted ? [GIT_TOOL] : [], insist);
    session.refresh();
  };

  return {
    onStart(_event, ctx) {
      cwd = ctx.cwd;
    },
    onRestore: () => follow(true),
    onCommit(before) {
      follow(before.ledger.profile?.name !== session.store.getState().ledger.profile?.name);
      const isNew = session.store.getState().active.has(GIT_TOOL) && !before.active.has(GIT_TOOL);
      return isNew ? `The model can read git's status, diffs and history with ${GIT_TOOL}.` : "";
    },
    // The user may have run `git init` since the last prompt.
    onPrompt: () => follow(false),
  };
}

function isAllowed(state: LiveState): boolean {
  if (!state.ledger.profile?.definition.readOnly) return false;
  if (state.catalog.tools.has(GIT_TOOL) || state.isExcluded(GIT_TOOL)) return false;
  // The tool shows the text of files, so it must not be a way around `read` being off.
  return ruleReader(state.rules)(GIT_TOOL)?.enabled !== false && !isOff(state, "read");
}
