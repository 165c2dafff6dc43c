import { Refusal } from "../../../util/refusal.ts";
import { listed } from "../../../util/text.ts";
import { findLoans, giveBack } from "../give-back.ts";
import type { Call } from "../parameters.ts";
import type { ActionContext, Outcome } from "./action.ts";

export function deactivate(call: Call, { session }: ActionContext): Outcome {
  const names = [...(call.toolsets ?? []), ...(call.tools ?? [])];
  if (names.length === 0) throw new Refusal("deactivate needs tools or toolsets. The status action lists the loans.");
  const loans = findLoans(session.refresh(), call);
  const tools = loans.map(({ tool }) => tool);
  const returned = new Set(tools);
  const unloaned = loans.length === 0 ? names : (call.tools ?? []).filter((name) => !returned.has(name.trim()));
  const lines = [
    ...(loans.length > 0
      ? [giveBack(session, loans, `toolbox deactivate ${listed(names)}`), `Tools: ${listed(tools, 60)}`]
      : []),
    ...(unloaned.length > 0 ? [`Not on loan, so left as it is: ${listed(unloaned)}`] : []),
  ];
  return { lines, details: { tools } };
}
