import type { TokensOf } from "../../hooks/use-tokens.ts";
import type { BorrowableToolset, Overview } from "../../src/features/toolbox/overview.ts";
import { withoutServer } from "../../src/policy/tool.ts";
import { type LoanSummary, timeLeft } from "../../src/store/loans.ts";
import { totalChars } from "../../src/store/summaries.ts";
import { sum } from "../../src/util/lists.ts";
import { grouped, listed, plural } from "../../src/util/text.ts";
import { type StateLook, TOOL_LOOKS } from "../common/states.ts";

/** A loan, a consent, or a toolset that can be borrowed from. */
export interface Row {
  readonly look: StateLook;
  readonly name: string;
  readonly status: string;
  readonly note: string;
  readonly tokens: number;
  /** In full, for the row under the cursor. */
  readonly detail: readonly string[];
  /** What the return key ends. */
  readonly loans: readonly LoanSummary[];
}

/** `short` drops the server from a name, so that a narrow list keeps the part that tells tools apart. */
export function loanRows({ loans }: Overview, tokensOf: TokensOf, short = false): Row[] {
  return loans.map((loan) => {
    const term = loan.promptsLeft === null ? timeLeft(loan) : `ends once unused for ${plural(loan.ttl, "prompt")}`;
    return {
      look: TOOL_LOOKS[loan.active ? "borrowed" : "missing"],
      name: short ? withoutServer(loan.tool) : loan.tool,
      status: timeLeft(loan),
      note: loan.reason,
      tokens: tokensOf(loan.chars),
      detail: [
        loan.reason || "The model gave no reason.",
        [loan.toolset, loan.active ? "" : "not active", term].filter(Boolean).join(" · "),
      ],
      loans: [loan],
    };
  });
}

export function consentRows({ consents }: Overview, short = false): Row[] {
  return consents.map((consent) => ({
    look: TOOL_LOOKS["on-demand"],
    name: short ? withoutServer(consent.tool) : consent.tool,
    status: timeLeft(consent),
    note: consent.reason,
    tokens: 0,
    detail: [consent.reason, `${consent.toolset} · not read-only, and may be called with no more questions`],
    loans: [consent],
  }));
}

export function toolsetRows({ toolsets, loans, consents }: Overview, tokensOf: TokensOf): Row[] {
  const held = Map.groupBy([...loans, ...consents], ({ toolset }) => toolset);
  return toolsets.map((toolset) => ({
    look: TOOL_LOOKS["on-demand"],
    name: toolset.name,
    status: toolset.tools.length === 0 ? "not connected" : plural(toolset.tools.length, "tool"),
    note: describeCalls(toolset) || toolset.topic,
    tokens: tokensOf(totalChars(toolset.tools)),
    detail: toolsetDetail(toolset),
    loans: held.get(toolset.id) ?? [],
  }));
}

function describeCalls({ tools }: BorrowableToolset): string {
  const called = tools.filter(({ calls }) => calls > 0);
  const names = listed(
    called.map(({ name }) => withoutServer(name)),
    2,
  );
  return called.length === 0 ? "" : `${plural(sum(called.map(({ calls }) => calls)), "call")}: ${names}`;
}

function toolsetDetail({ id, tools }: BorrowableToolset): string[] {
  if (tools.length === 0) return ["Its tools can be borrowed once it connects.", id];
  const names = tools
    .toSorted((a, b) => b.calls - a.calls)
    .map(({ name, calls }) => withoutServer(name) + (calls > 0 ? ` ×${grouped(calls)}` : ""));
  const readOnly = tools.filter((tool) => tool.readOnly).length;
  return [listed(names, 20), `${id} · ${grouped(readOnly)} of ${plural(tools.length, "tool")} read-only`];
}
