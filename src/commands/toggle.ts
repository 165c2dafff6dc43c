import type { Host } from "../pi/host.ts";
import { planToggle } from "../policy/plans/toggle.ts";
import type { Toolset, ToolsetState } from "../policy/toolset.ts";
import type { Invocation } from "./command.ts";
import { describeToggle, replyWithEffect } from "./receipt.ts";

export function toggle(
  host: Host,
  invocation: Invocation,
  named: readonly Toolset[],
  state: ToolsetState,
  notes: readonly string[] = [],
): Promise<void> {
  const receipt = host.commit(planToggle(host.store.getState(), named, state), { command: invocation.line });
  return replyWithEffect(host, invocation, receipt, [
    ...describeToggle(host.store.getState(), receipt, named, state),
    ...notes,
  ]);
}
