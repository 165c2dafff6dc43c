import { readGroups } from "../../../config/groups-file.ts";
import { roomForRequest, tokensIn } from "../../../cost/estimate.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { Refusal } from "../../../util/refusal.ts";
import { grouped, labelled, listed, plural } from "../../../util/text.ts";
import { findLoans, giveBack } from "../give-back.ts";
import { findNamed, toolsCalled } from "../names.ts";
import type { Call } from "../parameters.ts";
import { type LoanPlan, planLoan } from "../plan-loan.ts";
import { describeLoss, isBound } from "../reasoning.ts";
import { passGate, throughGate } from "../risk-gate.ts";
import { type ActionContext, charsOf, type Outcome } from "./action.ts";

const MOST_NAMES = 60;
const USE_CALL = 'Use the call action, which declares nothing: {"action":"call","tool":"…","arguments":{…}}.';

export async function activate(call: Call, context: ActionContext): Promise<Outcome> {
  const { session } = context;
  const loan = await throughGate(() => draft(call, context), call, context);
  const outcome = describe(session.store.getState(), loan, "Borrowed");
  const names = listed([...(call.toolsets ?? []), ...(call.tools ?? [])]);
  session.commit(loan, { command: `toolbox activate ${names}`, allOrNothing: true });
  return outcome;
}

export function plan(call: Call, context: ActionContext): Outcome {
  const { session, ctx } = context;
  let preview: Outcome = { lines: [], details: {} };
  try {
    const loan = draft(call, context);
    preview = describe(session.store.getState(), loan, "Would borrow");
    const asks = passGate(session.store.getState(), loan, call, ctx.hasUI) === "ask";
    const lines = asks ? [...preview.lines, "The user would be asked first."] : preview.lines;
    return { lines, details: { ...preview.details, allowed: true } };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const lines = [`activate would be refused: ${error.message}`, ...preview.lines];
    return { lines, details: { ...preview.details, allowed: false } };
  }
}

function draft(call: Call, context: ActionContext): LoanPlan {
  if (!call.tools?.length && !call.toolsets?.length) {
    throw new Refusal(`${call.action} needs tools or toolsets. The search action finds their names.`);
  }
  const snapshot = context.session.refresh();
  const loan = planLoan(snapshot, findNamed(snapshot.catalog, call, readGroups), call, context.prompt);
  const added = loan.grants.flatMap(({ tool }) => (snapshot.active.has(tool) ? [] : tool));
  if (added.length === 0) return loan;
  if (isBound(snapshot)) throw new Refusal(`Declaring ${listed(added)} ${describeLoss(snapshot)}. ${USE_CALL}`);
  refuseOverflow(snapshot, added);
  return loan;
}

function refuseOverflow(snapshot: Snapshot, added: readonly string[]): void {
  const tariff = snapshot.tariff();
  const left = roomForRequest(tariff.model?.contextWindow || Infinity) - snapshot.nextRequest().tokens;
  const needed = tokensIn(charsOf(snapshot, added), tariff);
  if (needed <= left) return;
  const isCallable = added.some((name) => snapshot.catalog.tools.get(name)?.exposure !== "model-only");
  throw new Refusal(
    `Declaring ${plural(added.length, "tool")} takes about ${grouped(needed)} tokens, and the context window has ${grouped(Math.max(0, left))} left. ` +
      (isCallable ? USE_CALL : "The user can make room with /compact."),
  );
}

/** `snapshot` is from before the loan. */
function describe(snapshot: Snapshot, loan: LoanPlan, verb: string): Outcome {
  const tools = loan.grants.map(({ tool }) => tool);
  const { added = [], renewed = [] } = Object.groupBy(tools, (name) =>
    snapshot.active.has(name) ? "renewed" : "added",
  );
  const chars = charsOf(snapshot, added);
  const first = loan.grants.find(({ tool }) => tool === (added[0] ?? renewed[0]));
  const terms = first?.pinned ? "pinned" : `until unused for ${plural(first?.ttl ?? 0, "prompt")}`;

  const lines = [
    first ? `${verb} ${plural(tools.length, "tool")} (+${grouped(chars)} chars), ${terms}.` : "Nothing to borrow.",
    labelled("Tools", added, MOST_NAMES),
    labelled("Already on loan", renewed),
    labelled("Required toolsets", loan.required),
    labelled("Already on, so no loan is needed", loan.alreadyOn),
    labelled('Left out (they need profile "all", riskAcknowledged and riskJustification)', loan.notReadOnly),
    labelled("Left out, as they cannot be borrowed (explain says why)", loan.unavailable),
    labelled("Left out, as Pi has not registered them", loan.unregistered),
  ];
  return { lines: lines.filter(Boolean), details: { tools, chars } };
}

export function deactivate(call: Call, { session }: ActionContext): Outcome {
  const names = [...(call.toolsets ?? []), ...(call.tools ?? [])];
  if (names.length === 0) throw new Refusal("deactivate needs tools or toolsets. The status action lists the loans.");
  const snapshot = session.refresh();
  const named = findLoans(snapshot, call);
  const { kept = [], loans = [] } = Object.groupBy(named, ({ active }) =>
    active && isBound(snapshot) ? "kept" : "loans",
  );
  const tools = loans.map(({ tool }) => tool);
  const returned = new Set(named.map(({ tool }) => tool));
  const isReturned = (name: string): boolean =>
    returned.has(name) || toolsCalled(snapshot.catalog, name).some((tool) => returned.has(tool.name));
  const unloaned = named.length === 0 ? names : (call.tools ?? []).filter((name) => !isReturned(name.trim()));
  const lines = [
    ...(loans.length > 0
      ? [giveBack(session, loans, `toolbox deactivate ${listed(names)}`), `Tools: ${listed(tools, 60)}`]
      : []),
    ...(kept.length > 0
      ? [`Kept, as a return ${describeLoss(snapshot)}: ${listed(kept.map(({ tool }) => tool))}`]
      : []),
    ...(unloaned.length > 0 ? [`Not on loan, so left as it is: ${listed(unloaned)}`] : []),
  ];
  return { lines, details: { tools } };
}
