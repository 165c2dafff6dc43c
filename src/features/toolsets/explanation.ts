// The answer of `why`: the reasons for a state, what was last sent, and the command that changes it.
import { sectionsAfter } from "../../cost/request/patch.ts";
import { SKILLS_SECTION, skillsDescribedIn } from "../../cost/skills.ts";
import { serverNamedBy } from "../../policy/adapter-servers.ts";
import { toolsetFor } from "../../policy/catalog.ts";
import { type ToolState, toolState } from "../../policy/drift.ts";
import { decisionOf } from "../../policy/resolve.ts";
import { type JudgedSkill, SKILL_PREFIX } from "../../policy/skills.ts";
import { isBuiltIn, isMcpResourceTool, type Tool } from "../../policy/tool.ts";
import type { Toolset, ToolsetState } from "../../policy/toolset.ts";
import { mcpIdentity } from "../../policy/toolset-ids.ts";
import { describeBarredServers } from "../../store/read-only.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { selectProblems } from "../../store/warnings.ts";
import { sum } from "../../util/lists.ts";
import {
  isBarred,
  overrulingPatterns,
  type Reason,
  type Reasons,
  skillReasons,
  toolReasons,
  toolsetReasons,
  untrustedReasons,
} from "./reasons.ts";

/** What `why --json` prints. */
export interface Explanation {
  readonly kind: "tool" | "toolset" | "skill";
  /** A tool's or a skill's name, or a toolset's id. */
  readonly name: string;
  readonly toolset: string | null;
  /** A toolset's state is the chosen one, as in `list`. `decidedBy` says if rules or a read-only profile overrule it. */
  readonly state: ToolState | ToolsetState;
  readonly decidedBy: Reason;
  readonly overrides: readonly Reason[];
  /** The project's pin and rules for it, which are ignored for want of trust. */
  readonly untrusted: readonly Reason[];
  /** The files and settings that we cannot use, any of which may have been meant for it. */
  readonly warnings: readonly string[];
  /** For a toolset, its tools that something else decides. */
  readonly exceptions: readonly { readonly name: string; readonly state: ToolState }[];
  /** Which of its tools the last request declared. It `held` a skill that it described. Null before the first request. */
  readonly lastRequest: { readonly held: boolean; readonly tools: readonly string[] } | null;
  /** How often it was called on this branch, through `toolbox` and scripts too, or how often a skill was used. */
  readonly calls: number;
  /** The command that changes it. Null where only its owner can. */
  readonly command: string | null;
  /** What to know before running that, under a read-only profile. */
  readonly advice: readonly string[];
}

const BASH_ADVICE =
  "A review needs no bash: in a git repository the model reads diffs and logs with tbox_git. Switching bash on lets it write.";

type Sent = ReadonlySet<string> | undefined;

export function explainToolset(snapshot: Snapshot, toolset: Toolset, sent: Sent): Explanation {
  const { state } = decisionOf(snapshot, toolset);
  const [{ rule, state: ruled }] = toolsetReasons(snapshot, toolset);
  const shown = isBarred(snapshot, toolset) || rule === "tool-rule" ? ruled : state;
  const usual: readonly ToolState[] = shown === "on" ? ["active", "scripts"] : [shown === "off" ? "off" : "on-demand"];
  const tools = toolset.tools.map((name) => ({ name, state: toolState(snapshot, name) }));
  return {
    kind: "toolset",
    name: toolset.id,
    state,
    ...grounds(snapshot, toolset, (given) => toolsetReasons(given, toolset)),
    exceptions: tools.filter((tool) => !usual.includes(tool.state)),
    ...usage(snapshot, toolset.tools, sent),
    command: toolsetCommand(snapshot, toolset),
    advice: describeBarredServers(snapshot, toolset.tools),
  };
}

export function explainTool(snapshot: Snapshot, tool: Tool, sent: Sent): Explanation {
  const { name } = tool;
  return {
    kind: "tool",
    name,
    state: toolState(snapshot, name),
    ...grounds(snapshot, snapshot.catalog.ownerOf.get(name), (given) => toolReasons(given, tool)),
    exceptions: [],
    ...usage(snapshot, [name], sent),
    command: toolCommand(snapshot, tool),
    advice: name === "bash" && snapshot.barred.has(name) ? [BASH_ADVICE] : describeBarredServers(snapshot, [name]),
  };
}

export function explainSkill(snapshot: Snapshot, skill: JudgedSkill): Explanation {
  const { name, state, isManual } = skill;
  const { patches, requests } = snapshot.history();
  const held = skillsDescribedIn(sectionsAfter(patches)[SKILLS_SECTION] ?? "").has(name);
  const word = /\s/.test(name) ? `"${name}"` : name;
  return {
    kind: "skill",
    name,
    state,
    ...grounds(snapshot, undefined, (given) => skillReasons(given, skill)),
    exceptions: [],
    lastRequest: requests > 0 ? { held, tools: [] } : null,
    calls: snapshot.calls().get(SKILL_PREFIX + name) ?? 0,
    command: isManual ? null : `/tbox skill ${word} ${state === "on" ? "off" : "on"}`,
    advice: [],
  };
}

/** A tool that `--tools` or `--exclude-tools` kept Pi from registering at all. */
export function explainExcluded(snapshot: Snapshot, name: string, sent: Sent): Explanation {
  const text = "it is not registered, and Pi's --tools or --exclude-tools would leave it out";
  return {
    kind: "tool",
    name,
    state: "excluded",
    ...grounds(snapshot, undefined, () => [{ rule: "--tools", state: "off", text }]),
    exceptions: [],
    ...usage(snapshot, [name], sent),
    calls: 0,
    command: restartWith(name),
    advice: [],
  };
}

type Grounds = Pick<Explanation, "toolset" | "decidedBy" | "overrides" | "untrusted" | "warnings">;

function grounds(snapshot: Snapshot, toolset: Toolset | undefined, reasonsIn: (given: Snapshot) => Reasons): Grounds {
  const [decidedBy, ...overrides] = reasonsIn(snapshot);
  const untrusted = untrustedReasons(snapshot, reasonsIn);
  const warnings = [...(toolset?.problem ? [toolset.problem] : []), ...selectProblems(snapshot)];
  return { toolset: toolset?.id ?? null, decidedBy, overrides, untrusted, warnings };
}

function usage(snapshot: Snapshot, names: readonly string[], sent: Sent): Pick<Explanation, "lastRequest" | "calls"> {
  const tools = names.filter((name) => sent?.has(name));
  const calls = sum(names.map((name) => snapshot.calls().get(name) ?? 0));
  return { lastRequest: sent ? { held: tools.length > 0, tools } : null, calls };
}

function toolsetCommand(snapshot: Snapshot, toolset: Toolset): string {
  if (toolset.tools.some((name) => toolState(snapshot, name) === "missing")) return "/tbox sync";
  // Only a tool's exact name overrules a read-only profile.
  const barred = isBarred(snapshot, toolset) && toolset.tools.find((name) => snapshot.barred.has(name));
  if (barred) return unlessFocused(snapshot, `/tbox tool ${barred} on`);
  const patterns = overrulingPatterns(snapshot, toolset);
  if (patterns.length > 0) return unlessFocused(snapshot, `/tbox tool ${patterns.join(" ")} on`);
  return unlessFocused(snapshot, toggleCommand(toolset, decisionOf(snapshot, toolset).state === "on" ? "off" : "on"));
}

function toolCommand(snapshot: Snapshot, tool: Tool): string | null {
  const { name } = tool;
  const state = toolState(snapshot, name);
  const owner = toolsetFor(snapshot.catalog, name);
  if (state === "excluded") return restartWith(name);
  if (snapshot.masked.has(name) && snapshot.masked.get(name) !== "rule" && isMcpResourceTool(tool))
    return unlessFocused(snapshot, `/tbox +${mcpIdentity(snapshot.catalog.resourceServers[0] ?? "").id} on`);
  if (isBuiltIn(tool) && state === "dormant") return unlessFocused(snapshot, `/tbox tool ${name} on`);
  if (state === "dormant") return null;
  if (state === "missing") return "/tbox sync";
  if (state === "borrowed") return `/toolbox return ${name}`;
  if (owner && state === "on-demand" && decisionOf(snapshot, owner).state === "on") return `/tbox tool ${name} on`;
  if (owner && (state === "on-demand" || snapshot.masked.get(name) === "toolset")) {
    return unlessFocused(snapshot, toggleCommand(owner, "on"));
  }
  if (state !== "off") return unlessFocused(snapshot, `/tbox tool ${name} off`);
  const pattern = snapshot.judge(tool).rule?.pattern ?? name;
  const isServerOff = serverNamedBy(pattern) && !snapshot.barred.has(name);
  return unlessFocused(snapshot, `/tbox tool ${isServerOff ? pattern : name} on`);
}

function restartWith(tool: string): string {
  return `pi --tools <your tools>,${tool}`;
}

function toggleCommand({ id }: Toolset, state: ToolsetState): string {
  return `/tbox ${/\s/.test(id) ? `"+${id}"` : `+${id}`} ${state}`;
}

function unlessFocused({ ledger }: Snapshot, command: string): string {
  return ledger.focus ? "/tbox focus off" : command;
}
