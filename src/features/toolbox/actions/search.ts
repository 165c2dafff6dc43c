import { isReadOnly, toolboxSettings } from "../../../config/toolbox-settings.ts";
import { LIMITS } from "../../../policy/limits.ts";
import { shortNames } from "../../../policy/names.ts";
import { lenderOf } from "../../../policy/resolve.ts";
import type { Tool } from "../../../policy/tool.ts";
import { mcpServerOf } from "../../../policy/tool.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { sum } from "../../../util/lists.ts";
import { Refusal } from "../../../util/refusal.ts";
import { grouped, isLongerThan, labelled, listed, plural, quoted } from "../../../util/text.ts";
import { briefingOf } from "../briefing.ts";
import { candidatesIn, type Found, scriptRoutes } from "../finder.ts";
import { onDemandToolsets } from "../on-demand.ts";
import type { Call } from "../parameters.ts";
import { HOW_TO_ACKNOWLEDGE } from "../plan-loan.ts";
import { skillLines, waitingSkills } from "../skill-search.ts";
import { type ActionContext, charsOf, type Outcome, riskWord } from "./action.ts";

const MOST_MATCHES = 8;
/** A query may name more tools than that, and gets them all. */
const MOST_NAMED = 30;
/** Every later request carries a result again, so matches below these are only named. */
const LEADING = 5;
const MOST_TOOLSETS = 5;
const NO_MATCH = ["No tool matches.", "Try other words, or the explain action to see every toolset."];

/** What can be borrowed, with its toolset. */
interface Match {
  readonly tool: Tool;
  readonly toolset: string;
}

export async function search(call: Call, { session, find, findSkills }: ActionContext): Promise<Outcome> {
  const snapshot = session.refresh();
  const query = queryOf(call);
  const ofTools = describeTools(snapshot, await find(candidatesIn(snapshot), query));
  const found = await findSkills(snapshot, query);
  if (found.skills.length === 0) {
    const none = waitingSkills(snapshot).length > 0 ? ["No tool or skill matches.", "Try other words."] : NO_MATCH;
    return ofTools ?? { lines: none, details: { matches: [] } };
  }
  // While only skills are on demand, the model has every tool that a search would name.
  const { lines: [toolHeadline, ...toolLines] = [], details = { matches: [] } } =
    (snapshot.onDemand.size > 0 || scriptRoutes(snapshot.active).length > 0 ? ofTools : undefined) ?? {};
  const headline = [toolHeadline, `${plural(found.skills.length, "skill")} found.`].filter(Boolean).join(" ");
  const skills = found.skills.slice(0, MOST_MATCHES).map(({ name }) => name);
  return { lines: [headline, ...toolLines, ...skillLines(found)], details: { ...details, skills } };
}

/** Undefined if none was found. */
function describeTools(snapshot: Snapshot, { tools, named }: Found): Outcome | undefined {
  const waiting = tools.filter(({ name }) => snapshot.onDemand.has(name));
  const front = tools.slice(0, Math.max(LEADING, Math.min(named, MOST_NAMED)));
  const best = matchesIn(snapshot, waiting.slice(0, MOST_NAMED)).filter(
    ({ tool }, rank) => rank < MOST_MATCHES || front.includes(tool),
  );
  if (front.length === 0) return undefined;

  const settings = toolboxSettings(snapshot);
  const names = shortNames(snapshot.catalog);
  const factsOf = (tool: Tool): string => {
    const owner = mcpServerOf(tool) === undefined && snapshot.catalog.ownerOf.get(tool.name);
    return [owner && names.get(owner.id), riskWord(isReadOnly(settings, tool))].filter(Boolean).join(", ");
  };
  const rows = front.flatMap((tool) => {
    if (snapshot.active.has(tool.name)) return `${tool.name} (already declared): call it by its own name.`;
    if (snapshot.onDemand.has(tool.name)) return briefingOf(tool, factsOf(tool));
    return `${tool.name} (scripts reach it): use ${scriptRoutes(snapshot.active).join(" or ")}.`;
  });
  const others = best.filter(({ tool }) => !front.includes(tool)).map(({ tool }) => tool.name);
  const found = waiting.length + front.filter(({ name }) => !snapshot.onDemand.has(name)).length;
  const shown = front.length + others.length;
  const headline = `${plural(found, "tool")} found${found > shown ? `, the best ${shown} shown` : ""}.`;
  return {
    lines: [headline, ...rows, labelled("Also", others)].filter(Boolean),
    details: { matches: detailsOf(best) },
  };
}

/** The read profile is offered where it holds the toolset's best tool. */
export async function recommend(call: Call, { session, find }: ActionContext): Promise<Outcome> {
  const snapshot = session.refresh();
  const settings = toolboxSettings(snapshot);
  const ranked = matchesIn(snapshot, (await find(candidatesIn(snapshot), queryOf(call))).tools);
  const owners = new Map(onDemandToolsets(snapshot).map((owner) => [owner.toolset.id, owner]));
  const members = ranked.filter(({ tool }) => snapshot.catalog.ownerOf.has(tool.name));
  const choices = bestToolsets(members).flatMap(([id, found]) => {
    const owner = owners.get(id);
    if (!owner) return [];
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
  const none = ["No toolset that is on demand matches.", "The search action also finds tools that are declared."];
  return {
    lines: choices.length > 0 ? lines : none,
    details: { matches: detailsOf(ranked.slice(0, MOST_MATCHES)), recommended },
  };
}

/** By the ranks of each one's three best tools: several good tools beat one that matched a stray word. */
function bestToolsets(ranked: readonly Match[]): [string, Match[]][] {
  const weights = new Map(ranked.map((match, rank) => [match, 1 / (rank + 2)]));
  const weightOf = (found: readonly Match[]): number => sum(found.slice(0, 3).map((match) => weights.get(match) ?? 0));
  return [...Map.groupBy(ranked, ({ toolset }) => toolset)]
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

function matchesIn(snapshot: Snapshot, tools: readonly Tool[]): Match[] {
  return tools.flatMap((tool) => {
    const lender = snapshot.onDemand.has(tool.name) && lenderOf(snapshot, tool.name);
    return lender ? { tool, toolset: lender.id } : [];
  });
}

function detailsOf(matches: readonly Match[]): { tool: string; toolset: string }[] {
  return matches.map(({ tool, toolset }) => ({ tool: tool.name, toolset }));
}
