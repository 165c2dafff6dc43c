import type { Needs } from "../pi/session.ts";
import { planToggle } from "../policy/plans/toggle.ts";
import type { Toolset, ToolsetState } from "../policy/toolset.ts";
import type { Invocation } from "./command.ts";
import { describeToggle, replyWithEffect } from "./receipt.ts";

export function toggle(
  session: Needs<"store" | "commit">,
  invocation: Invocation,
  named: readonly Toolset[],
  state: ToolsetState,
  notes: readonly string[] = [],
): Promise<void> {
  const receipt = session.commit(planToggle(session.store.getState(), named, state), { command: invocation.line });
  return replyWithEffect(session, invocation, receipt, [
    ...describeToggle(session.store.getState(), receipt, named, state),
    ...notes,
  ]);
}
