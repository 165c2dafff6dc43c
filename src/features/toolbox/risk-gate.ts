import type { Snapshot } from "../../store/snapshot.ts";
import { Refusal } from "../../util/refusal.ts";
import { listed, oneLine, plural } from "../../util/text.ts";
import type { ActionContext } from "./actions/action.ts";
import type { Call } from "./parameters.ts";
import { HOW_TO_ACKNOWLEDGE, type LoanPlan } from "./plan-loan.ts";
import { toolboxSettings } from "./settings.ts";

/** Whether a loan may go ahead, or must wait for the user's answer. Throws if it may not. */
export function passGate(snapshot: Snapshot, { risky }: LoanPlan, call: Call, hasUI: boolean): "go" | "ask" {
  if (risky.length === 0) return "go";
  const subject = `${listed(risky)} ${risky.length === 1 ? "is" : "are"} not read-only`;
  if (call.riskAcknowledged !== true || !call.riskJustification?.trim()) {
    throw new Refusal(`${subject}. Call again with ${HOW_TO_ACKNOWLEDGE}.`);
  }
  if (!toolboxSettings(snapshot).confirm) return "go";
  if (hasUI) return "ask";
  throw new Refusal(
    `${subject}, so the user must confirm the loan (tbox.toolbox.confirm), and this Pi has no UI to ask in. ` +
      (snapshot.problems[0] ??
        "The user can run Pi interactively, switch the toolset on, or list the tool under tbox.toolbox.readOnly."),
  );
}

/** Throws unless the user says yes. */
export async function askUser({ risky, grants }: LoanPlan, { ctx, signal }: ActionContext): Promise<void> {
  const grant = grants.find(({ tool }) => tool === risky[0]);
  const question = [
    `Not read-only: ${oneLine(listed(risky, 30))}`,
    `The model's reason: ${grant?.reason}`,
    grant?.pinned ? "The loan is pinned." : `The loan lasts until unused for ${plural(grant?.ttl ?? 0, "prompt")}.`,
  ];
  const agreed = await ctx.ui.confirm(`Lend the model ${plural(risky.length, "tool")}?`, question.join("\n"), {
    signal,
  });
  if (agreed !== true || signal?.aborted) {
    throw new Refusal(`The user declined to lend ${listed(risky)}. Go on without, or ask the user what to do.`);
  }
}
