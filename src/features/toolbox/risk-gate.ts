import { toolboxSettings } from "../../config/toolbox-settings.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { Refusal } from "../../util/refusal.ts";
import { listed, oneLine, plural } from "../../util/text.ts";
import type { ActionContext } from "./actions/action.ts";
import type { Call } from "./parameters.ts";
import { HOW_TO_ACKNOWLEDGE, type LoanPlan } from "./plan-loan.ts";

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
    `${subject}, so the user must confirm it (tbox.toolbox.confirm), and this Pi has no UI to ask in. ` +
      (snapshot.problems[0] ??
        "The user can run Pi interactively, switch the toolset on, or list the tool under tbox.toolbox.readOnly."),
  );
}

/** Gives the plan once it has passed the gate, as `draft` makes it then. Throws if it does not pass. */
export async function throughGate(draft: () => LoanPlan, call: Call, context: ActionContext): Promise<LoanPlan> {
  const asked = draft();
  if (passGate(context.session.store.getState(), asked, call, context.ctx.hasUI) === "go") return asked;
  await askUser(asked, context);
  // The user may have switched something, or a server grown, while the question was open.
  const plan = draft();
  if (!plan.risky.every((name) => asked.risky.includes(name)))
    throw new Refusal("The tools changed meanwhile. Call again.");
  return plan;
}

/** Throws unless the user says yes. */
async function askUser({ risky, grants }: LoanPlan, { ctx, signal }: ActionContext): Promise<void> {
  const grant = grants.find(({ tool }) => tool === risky[0]);
  const [noun, title] = grant?.undeclared ? ["consent", "Let the model call"] : ["loan", "Lend the model"];
  const question = [
    `Not read-only: ${oneLine(listed(risky, 30))}`,
    `The model's reason: ${grant?.reason}`,
    grant?.pinned
      ? `The ${noun} is pinned.`
      : `The ${noun} lasts until unused for ${plural(grant?.ttl ?? 0, "prompt")}.`,
  ];
  const agreed = await ctx.ui.confirm(`${title} ${plural(risky.length, "tool")}?`, question.join("\n"), {
    signal,
  });
  if (agreed !== true || signal?.aborted) {
    const deed = grant?.undeclared ? "allow" : "lend";
    throw new Refusal(`The user declined to ${deed} ${listed(risky)}. Go on without, or ask the user what to do.`);
  }
}
