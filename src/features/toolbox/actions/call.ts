import type { AgentToolResult, AgentToolUpdateCallback, ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import { readGroups } from "../../../config/groups-file.ts";
import { isReadOnly, toolboxSettings } from "../../../config/toolbox-settings.ts";
import type { Needs } from "../../../pi/session.ts";
import { ENTRY, ownEntry } from "../../../policy/entries.ts";
import type { Tool } from "../../../policy/tool.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import type { JsonObject } from "../../../util/json.ts";
import { objectIn } from "../../../util/json.ts";
import { Refusal } from "../../../util/refusal.ts";
import { excerpt } from "../../../util/text.ts";
import { briefingOf, untoldGuidelines } from "../briefing.ts";
import { findNamed, findTool } from "../names.ts";
import type { Call } from "../parameters.ts";
import type { LoanPlan } from "../plan-loan.ts";
import { planLoan } from "../plan-loan.ts";
import { isBound } from "../reasoning.ts";
import { throughGate } from "../risk-gate.ts";
import type { ActionContext } from "./action.ts";
import { riskWord, textOf } from "./action.ts";
import { activate } from "./activate.ts";

export interface CallContext extends ActionContext {
  readonly session: ActionContext["session"] & Needs<"callUndeclared">;
  readonly ctx: ExtensionToolContext;
  readonly callerId: string;
  readonly onUpdate: AgentToolUpdateCallback<object> | undefined;
  /** Runs one step after another, so that calls side by side ask the user once and lose no entry. */
  readonly inTurn: <Result>(step: () => Promise<Result>) => Promise<Result>;
}

/** Pi's words, and an MCP server's code, for arguments that do not fit. */
const WRONG_ARGUMENTS = /^Validation failed for tool|^(MCP error |Error: )*-32602/;

/** Runs a tool under the terms of a loan, without making one. */
export async function callTool(call: Call, context: CallContext): Promise<AgentToolResult<object>> {
  const { session, ctx, signal, callerId, onUpdate, inTurn } = context;
  const tool = targetOf(session.refresh(), call);
  const isModelOnly = tool.exposure === "model-only";
  const isUndeclared = !session.store.getState().active.has(tool.name);
  if (isModelOnly && !(isUndeclared && isBound(session.store.getState())))
    return inTurn(() => lendInstead(tool, call, context));
  const briefing = (): string[] =>
    briefingOf(tool, riskWord(isReadOnly(toolboxSettings(session.store.getState()), tool)));
  const draft = (): LoanPlan => planLoan(session.refresh(), { tools: [tool], toolsets: [] }, call, context.prompt);
  if (call.unreadable !== undefined) {
    draft();
    throw new Refusal(
      [`arguments must be a JSON object, not ${excerpt(call.unreadable, 100)}`, ...briefing()].join("\n"),
    );
  }

  const args = argumentsFor(tool, call);
  const reaches = await inTurn(async () => {
    const plan = await throughGate(draft, { ...call, tool: tool.name, arguments: args }, context);
    const granted = plan.grants.filter((grant) => plan.risky.includes(grant.tool));
    if (granted.length > 0)
      session.commit({ entries: [ownEntry(ENTRY.loans, { granted })] }, { command: `toolbox call ${tool.name}` });
    return plan.grants.map((grant) => grant.tool);
  });
  if (isModelOnly) {
    const headline = `${tool.name} was not run, as no tool may run it. Call it by its own name: that works although it is not declared.`;
    const fallback = `If you cannot, the user can declare it with /tbox tool ${tool.name} on --always.`;
    return {
      content: textOf([headline, ...briefing(), fallback]),
      details: { action: "activate", tools: [], chars: 0 },
    };
  }
  const passOn = ({ content = [], details, terminate }: AgentToolResult<unknown>): AgentToolResult<object> => ({
    content,
    details: { action: "call", tool: tool.name, details },
    ...(terminate && { terminate }),
  });
  const options = { signal, onUpdate: (partial: AgentToolResult<unknown>) => onUpdate?.(passOn(partial)) };
  const { result, isError } = await session.callUndeclared(ctx, { callerId, tool: tool.name, args, reaches, options });

  const outcome = passOn(result);
  const [first] = outcome.content;
  const isWrong = isError && first?.type === "text" && WRONG_ARGUMENTS.test(first.text);
  const guidelines = isUndeclared && !isWrong ? untoldGuidelines(tool, ctx) : [];
  const notes = isWrong ? briefing() : guidelines.length > 0 ? [`Guidelines for ${tool.name}:`, ...guidelines] : [];
  if (notes.length === 0) return { ...outcome, isError };
  return {
    ...outcome,
    content: [...outcome.content, ...textOf(notes)],
    details: { ...outcome.details, briefed: true },
    isError,
  };
}

function targetOf({ catalog }: Snapshot, { tool, toolsets }: Call): Tool {
  if (tool === undefined) throw new Refusal("call needs a tool, and its arguments. The search action finds both.");
  const { toolsets: among } = findNamed(catalog, { toolsets }, readGroups);
  return findTool(catalog, tool.trim(), among);
}

/** A `query` beside the tool's name is meant for the tool if it takes one, and is otherwise the model's reason. */
function argumentsFor({ parameters }: Tool, { arguments: args = {}, query }: Call): JsonObject {
  const takesQuery = query !== undefined && "query" in objectIn(objectIn(parameters).properties);
  return takesQuery ? { query, ...args } : args;
}

/** Pi lets no tool run one that is `model-only`. */
async function lendInstead({ name }: Tool, call: Call, context: ActionContext): Promise<AgentToolResult<object>> {
  const { lines, details } = await activate({ ...call, action: "activate", tools: [name], toolsets: [] }, context);
  const headline = `${name} was not run, as Pi runs it only when it is declared. It is now: call it by its own name.`;
  return { content: textOf([headline, ...lines]), details: { action: "activate", ...details } };
}
