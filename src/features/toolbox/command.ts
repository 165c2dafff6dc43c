import { shortNames } from "../../policy/names.ts";
import { type LoanSummary, selectGrants, timeLeft } from "../../store/loans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { Refusal } from "../../util/refusal.ts";
import { listed, plural, quoted } from "../../util/text.ts";
import { type CommandTable, type Invocation, JSON_FLAG, lazyView, type Needs, type Parameter } from "../feature.ts";
import { findLoans, giveBack } from "./give-back.ts";
import { selectOverview } from "./overview.ts";

type Uses = Needs<"store" | "refresh" | "rescan" | "commit" | "refuseInSubagent" | "awaitServers">;

const toolboxView = lazyView(() => import("../../../components/toolbox/toolbox-panel.tsx"), "ToolboxPanel");

export function toolboxTable(session: Uses): CommandTable {
  const borrowed = borrowedParameter(session);
  return {
    name: "toolbox",
    description: "See the tools that are on demand",
    commands: [
      {
        syntax: [],
        flags: [JSON_FLAG],
        summary: "Show what is on demand, and what the model has borrowed",
        run: (invocation) => show(session, invocation),
      },
      {
        syntax: ["return", borrowed],
        summary: "End the loans and consents of tools, toolsets or groups, pinned ones too",
        run: (invocation) => end(session, invocation, invocation.args(borrowed)),
      },
    ],
    notes: ["/tbox +<toolset> auto puts a toolset on demand."],
    prepare: () => session.rescan(),
  };
}

async function show(session: Uses, { ctx, reply, has }: Invocation): Promise<void> {
  await session.awaitServers(ctx);
  if (has(JSON_FLAG)) return reply.json(selectOverview(session.refresh()));
  const onReturn = (loans: readonly LoanSummary[]): string =>
    giveBack(session, loans, `/toolbox return ${listed(loans.map(({ tool }) => tool))}`);
  return reply.open(toolboxView, { onReturn });
}

async function end(session: Uses, { ctx, reply, line }: Invocation, names: readonly string[]): Promise<void> {
  session.refuseInSubagent();
  await session.awaitServers(ctx);
  const snapshot = session.refresh();
  const loans = names.some((name) => name.toLowerCase() === "all") ? selectGrants(snapshot) : loansOf(snapshot, names);
  if (loans.length === 0) return reply.say("Nothing is on loan.");
  return reply.say(`${giveBack(session, loans, line)}\n${listed(loans.map(({ tool }) => tool))}`);
}

/** A word is a borrowed tool, or else a toolset or a group. One that has no loan refuses them all. */
function loansOf(snapshot: Snapshot, names: readonly string[]): LoanSummary[] {
  const held = selectGrants(snapshot);
  const isLoaned = new Set(held.map(({ tool }) => tool));
  const { tools = [], toolsets = [] } = Object.groupBy(names, (name) => (isLoaned.has(name) ? "tools" : "toolsets"));
  const idle = toolsets.find((name) => !hasLoans(snapshot, name));
  if (idle === undefined) return findLoans(snapshot, { tools, toolsets });
  const others = held.length > 0 ? `On loan: ${listed([...isLoaned])}.` : "Nothing is on loan.";
  throw new Refusal(`No loan goes by the name ${quoted(idle)}, so none was ended. ${others}`);
}

function hasLoans(snapshot: Snapshot, toolsetOrGroup: string): boolean {
  try {
    return findLoans(snapshot, { toolsets: [toolsetOrGroup] }).length > 0;
  } catch (error) {
    // A bare word may as well be a mistyped tool, for which the list of loans is the better hint.
    if (error instanceof Refusal && error.message.startsWith("Unknown") && !toolsetOrGroup.startsWith("+"))
      return false;
    throw error;
  }
}

function borrowedParameter(session: Uses): Parameter {
  return {
    label: "<name|all>",
    takes: "many",
    read: (word) => word,
    suggest: () => {
      const snapshot = session.refresh();
      const loans = selectGrants(snapshot);
      const short = shortNames(snapshot.catalog);
      const toolsets = [...Map.groupBy(loans, ({ toolset }) => toolset)].flatMap(([id, held]) =>
        id === null ? [] : { value: `+${short.get(id) ?? id}`, description: plural(held.length, "loan") },
      );
      const tools = loans.map((loan) => ({ value: loan.tool, description: timeLeft(loan) }));
      return [{ value: "all", description: plural(loans.length, "loan") }, ...toolsets, ...tools];
    },
  };
}
