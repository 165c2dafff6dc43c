import { draftOf } from "../../cost/request/next-patch.ts";
import { sectionsAfter } from "../../cost/request/patch.ts";
import { identifiersOf, unlisted } from "../../cost/script-listing.ts";
import { textChars } from "../../cost/wire.ts";
import { toolboxAbsence } from "../../policy/catalog.ts";
import { toolState } from "../../policy/drift.ts";
import { withDependents, withRequirements } from "../../policy/requires.ts";
import { decisionOf } from "../../policy/resolve.ts";
import { SKILL_PREFIX } from "../../policy/skills.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import type { Toolset } from "../../policy/toolset.ts";
import type { Outlook } from "../../store/cache.ts";
import { setupOf } from "../../store/metering.ts";
import { selectSkills } from "../../store/skills.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { totalChars } from "../../store/summaries.ts";
import { grouped, listed, plural } from "../../util/text.ts";
import { onDemandChars, outlookOfCuts } from "./savings.ts";
import type { Usage } from "./usage.ts";

/** Fewer sessions than this say nothing, about a project or about one tool. */
export const FEWEST_SESSIONS = 5;

// `--json` prints these, so their fields are a promise.

interface Evidence {
  /** What it adds to each request now. */
  readonly chars: number;
  /** How many sessions sent it. */
  readonly sessions: number;
  readonly calls: number;
  readonly evidence: string;
}

export interface ToolsetUse extends Evidence {
  readonly id: string;
  /** The toolsets in use that require it, where they alone keep it from being suggested. */
  readonly keptFor: readonly string[];
  /** Only scripts reach it, so it costs no more than the lines that name it in the prompt. */
  readonly scriptOnly?: boolean;
  readonly tools: readonly (Evidence & { readonly name: string })[];
}

export interface Suggestion extends Evidence {
  /** A toolset's id, a tool's name, or `skill:<name>`. */
  readonly id: string;
  readonly kind: "toolset" | "tool" | "skill";
  /** Itself, or the toolset that the tool is in. Null for a skill. */
  readonly toolset: string | null;
  /** Suggested toolsets that require it, and so go off with it. */
  readonly takesAlong: readonly string[];
  /** Whether on demand, in place of off, would lower the bill too. */
  readonly onDemand: boolean;
  readonly scriptOnly?: boolean;
}

export interface Advice {
  readonly enough: boolean;
  readonly sessions: number;
  readonly olderFiles: number;
  readonly damaged: number;
  readonly damagedFiles: Usage["damaged"];
  readonly suggestions: readonly Suggestion[];
  readonly toolsets: readonly ToolsetUse[];
  /** What making every cut would do to the open session. Null with nothing to cut, or nothing cached. */
  readonly thisSession: Outlook | null;
}

/** Sets what each toolset, tool and skill costs now against how it was used. Both lists start with the costliest. */
export function advise(snapshot: Snapshot, usage: Usage): Advice {
  const { toolsets, known, internalTools } = snapshot.catalog;
  const listing = listingOf(snapshot);
  const uses = [...toolsets.values()].map((toolset) => useOf(snapshot, usage, toolset, listing));
  const idle = new Set(uses.filter(isIdle).map(({ id }) => id));
  const staying = new Set(
    toolsets.values().flatMap((set) => (idle.has(set.id) || decisionOf(snapshot, set).state === "off" ? [] : [set.id])),
  );
  const needed = withRequirements(known, staying);
  const dependentsIn = (among: ReadonlySet<string>, id: string): string[] =>
    [...withDependents(known, [id])].filter((other) => other !== id && among.has(other));

  const suggestions = uses.flatMap(({ id, tools, ...use }): Suggestion[] => {
    if (!idle.has(id)) {
      const single = { kind: "tool", toolset: id, takesAlong: [], onDemand: false } as const;
      return tools.filter(isIdle).map(({ name, ...evidence }) => ({ id: name, ...single, ...evidence }));
    }
    if (needed.has(id)) return [];
    const onDemand =
      internalTools.has(TOOLBOX_TOOL) &&
      !toolsets.get(id)?.isScripted &&
      !toolsets.get(id)?.isScriptOnly &&
      use.chars > onDemandChars(snapshot, [id]);
    return [{ id, kind: "toolset", toolset: id, takesAlong: dependentsIn(idle, id), onDemand, ...use }];
  });
  suggestions.push(...unusedSkills(snapshot, usage));
  const explained = uses.map((use) => {
    const keptFor = idle.has(use.id) && needed.has(use.id) ? dependentsIn(staying, use.id) : [];
    return { ...use, keptFor, evidence: keptFor.length > 0 ? `required by ${listed(keptFor, 2)}` : use.evidence };
  });

  return {
    enough: usage.sessions >= FEWEST_SESSIONS,
    sessions: usage.sessions,
    olderFiles: usage.older,
    damaged: usage.damaged.length,
    damagedFiles: usage.damaged,
    suggestions: suggestions.sort(costliestFirst),
    toolsets: explained.sort(costliestFirst),
    thisSession:
      suggestions.length > 0 && snapshot.history().requests > 0 ? outlookOfCuts(snapshot, suggestions) : null,
  };
}

function unusedSkills(snapshot: Snapshot, usage: Usage): Suggestion[] {
  const onDemand = toolboxAbsence(snapshot.catalog) === undefined;
  return selectSkills(snapshot).flatMap(({ name, state, chars }): Suggestion[] => {
    const id = SKILL_PREFIX + name;
    const [sessions, calls] = [usage.sent.get(id) ?? 0, usage.calls.get(id) ?? 0];
    const use = { chars, sessions, calls, evidence: `sent in ${plural(sessions, "session")}, never used` };
    return state === "on" && isIdle(use)
      ? [{ id, kind: "skill", toolset: null, takesAlong: [], onDemand, ...use }]
      : [];
  });
}

/** The parts of the prompt that name what scripts reach. Pi writes its list of servers only as a prompt starts. */
function listingOf(snapshot: Snapshot): string {
  const { catalog, history } = snapshot;
  if (!catalog.toolsets.values().some(({ isScriptOnly }) => isScriptOnly)) return "";
  const { codemode } = draftOf({ ...setupOf(snapshot), waiting: [] });
  const expected = codemode ? [] : [...catalog.scriptServers.keys()].map((name) => `\n- mcp__${name} (codemode)`);
  return `${codemode}\n${sectionsAfter(history().patches).mcp_servers ?? expected.join("")}`;
}

function useOf(snapshot: Snapshot, usage: Usage, toolset: Toolset, listing: string): Omit<ToolsetUse, "keptFor"> {
  const tools = toolset.tools.map((name) => {
    const chars = toolState(snapshot, name) === "active" ? snapshot.costOf(name) : 0;
    return { name, ...evidenceOf(chars, usage.sent.get(name) ?? 0, usage.calls.get(name) ?? 0) };
  });
  const sessions = tools.reduce((most, tool) => Math.max(most, tool.sessions), 0);
  const members = [...toolset.tools, ...toolset.unregistered];
  const calls = members.reduce((sum, name) => sum + (usage.calls.get(name) ?? 0), 0);
  if (!toolset.isScriptOnly || decisionOf(snapshot, toolset).state === "off")
    return { id: toolset.id, ...evidenceOf(totalChars(tools), sessions, calls), tools };

  const identifiers = identifiersOf(snapshot.catalog, toolset);
  const lines = textChars(listing) - textChars(unlisted(listing, identifiers));
  const listedSessions = identifiers.values().reduce((most, name) => Math.max(most, usage.sent.get(name) ?? 0), 0);
  const use = evidenceOf(totalChars(tools) + lines, listedSessions, calls);
  const evidence = use.evidence.replace(/^sent in/, "only named in");
  return { id: toolset.id, ...use, evidence: totalChars(tools) > 0 ? use.evidence : evidence, tools, scriptOnly: true };
}

function evidenceOf(chars: number, sessions: number, calls: number): Evidence {
  const called = calls === 0 ? "never called" : `called ${calls === 1 ? "once" : `${grouped(calls)} times`}`;
  return { chars, sessions, calls, evidence: `sent in ${plural(sessions, "session")}, ${called}` };
}

function isIdle({ chars, sessions, calls }: Evidence): boolean {
  return chars > 0 && calls === 0 && sessions >= FEWEST_SESSIONS;
}

function costliestFirst(a: { id: string; chars: number }, b: { id: string; chars: number }): number {
  return b.chars - a.chars || (a.id < b.id ? -1 : 1);
}
