import { toolboxSettings } from "../../config/toolbox-settings.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped, listed, oneLine, plural, safeText } from "../../util/text.ts";
import type { ActionContext } from "./actions/action.ts";
import type { Call } from "./parameters.ts";
import { HOW_TO_ACKNOWLEDGE, type LoanPlan } from "./plan-loan.ts";

/** What a dialog has room for. */
const ARGUMENT_CHARS = 800;
const LEAST_VALUE_CHARS = 60;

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
  await askUser(asked, call, context);
  // The user may have switched something, or a server grown, while the question was open.
  const plan = draft();
  if (!plan.risky.every((name) => asked.risky.includes(name)))
    throw new Refusal("The tools changed meanwhile. Call again.");
  return plan;
}

/** Each value is cut by itself, so that a long one cannot push another out of sight. */
function describeCall({ tool = "", arguments: args = {} }: Call): string {
  const entries = Object.entries(args);
  const share = Math.max(LEAST_VALUE_CHARS, Math.floor(ARGUMENT_CHARS / entries.length));
  const lines = entries.map(([name, value]) => `  ${oneLine(name)}: ${withEnds(JSON.stringify(value), share)}`);
  return [`This call: ${oneLine(tool)}${lines.length > 0 ? "" : ", with no arguments"}`, ...lines].join("\n");
}

function withEnds(text: string, most: number): string {
  if (text.length <= most) return safeText(text);
  const end = Math.floor(most / 2);
  const cut = `${text.slice(0, end)} … ${grouped(text.length - 2 * end)} more chars … ${text.slice(-end)}`;
  return safeText(cut.toWellFormed());
}

/** Throws unless the user says yes. */
async function askUser({ risky, grants }: LoanPlan, call: Call, { ctx, signal }: ActionContext): Promise<void> {
  const grant = grants.find(({ tool }) => tool === risky[0]);
  const [noun, title] = grant?.undeclared ? ["consent", "Let the model call"] : ["loan", "Lend the model"];
  const question = [
    `Not read-only: ${oneLine(listed(risky, 30))}`,
    ...(call.action === "call" ? [describeCall(call)] : []),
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
