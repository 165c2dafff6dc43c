import { LIMITS } from "../../../policy/limits.ts";
import { sum } from "../../../util/lists.ts";
import { Refusal } from "../../../util/refusal.ts";
import { grouped, isLongerThan, listed, plural, quoted } from "../../../util/text.ts";
import type { Match } from "../finder.ts";
import type { OnDemand } from "../on-demand.ts";
import type { Call } from "../parameters.ts";
import { HOW_TO_ACKNOWLEDGE } from "../plan-loan.ts";
import { isReadOnly, toolboxSettings } from "../settings.ts";
import { excerpt } from "../words.ts";
import { type ActionContext, charsOf, type Outcome, riskWord } from "./action.ts";

const MOST_MATCHES = 8;
const MOST_TOOLSETS = 5;
const NO_MATCH = ["No borrowable tool matches.", "Try other words, or the explain action to see every toolset."];

export async function search(call: Call, { session, find }: ActionContext): Promise<Outcome> {
  const snapshot = session.refresh();
  const settings = toolboxSettings(snapshot);
  const ranked = await find(queryOf(call));
  const rows = ranked.slice(0, MOST_MATCHES).map(({ tool, owner }) => {
    const risk = snapshot.active.has(tool.name) ? "on loan" : riskWord(isReadOnly(settings, tool));
    return `${tool.name} (${owner.name}, ${risk}): ${excerpt(tool.description, 160)}`;
  });
  const headline = `${plural(ranked.length, "tool")} found${ranked.length > rows.length ? `, the best ${rows.length} shown` : ""}.`;
  const lines = [headline, ...rows, "Borrow what you need with activate and tools."];
  return { lines: rows.length > 0 ? lines : NO_MATCH, details: { matches: matchesOf(ranked) } };
}

/** The read profile is offered where it holds the toolset's best tool. */
export async function recommend(call: Call, { session, find }: ActionContext): Promise<Outcome> {
  const snapshot = session.refresh();
  const settings = toolboxSettings(snapshot);
  const ranked = await find(queryOf(call));
  const choices = bestToolsets(ranked).map(([owner, found]) => {
    const profile = found[0] && isReadOnly(settings, found[0].tool) ? "read" : "all";
    const tools = owner.tools.filter((tool) => profile === "all" || isReadOnly(settings, tool)).map(({ name }) => name);
    const best = found.map(({ tool }) => tool.name).filter((name) => tools.includes(name));
    const size = `${plural(tools.length, "tool")}, ${grouped(charsOf(snapshot, tools))} chars`;
    const line = `${owner.name}, profile ${profile} (${size}): ${listed(best, 3)}`;
    return { toolset: owner.toolset.id, profile, line };
  });
  const next = `Borrow one with activate, toolsets and profile. Profile all needs ${HOW_TO_ACKNOWLEDGE}.`;
  const lines = [`${plural(choices.length, "toolset")} found.`, ...choices.map(({ line }) => line), next];
  const recommended = choices.map(({ toolset, profile }) => ({ toolset, profile }));
  return { lines: choices.length > 0 ? lines : NO_MATCH, details: { matches: matchesOf(ranked), recommended } };
}

/** By the ranks of each one's three best tools: several good tools beat one that matched a stray word. */
function bestToolsets(ranked: readonly Match[]): [OnDemand, Match[]][] {
  const weights = new Map(ranked.map((match, rank) => [match, 1 / (rank + 2)]));
  const weightOf = (found: readonly Match[]): number => sum(found.slice(0, 3).map((match) => weights.get(match) ?? 0));
  return [...Map.groupBy(ranked, ({ owner }) => owner)]
    .sort(([, a], [, b]) => weightOf(b) - weightOf(a))
    .slice(0, MOST_TOOLSETS);
}

function queryOf({ action, query = "" }: Call): string {
  if (query.trim() === "") throw new Refusal(`${action} needs a query: a few words for what the tool should do.`);
  if (!isLongerThan(query, LIMITS.queryChars)) return query;
  throw new Refusal(
    `The query ${quoted(query)} is over the limit of ${grouped(LIMITS.queryChars)} characters. Shorten it.`,
  );
}

function matchesOf(ranked: readonly Match[]): { tool: string; toolset: string }[] {
  return ranked.slice(0, MOST_MATCHES).map(({ tool, owner }) => ({ tool: tool.name, toolset: owner.toolset.id }));
}
