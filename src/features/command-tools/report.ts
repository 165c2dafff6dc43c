import { CODEMODE_TOOL } from "../../cost/codemode.ts";
import type { Scope } from "../../policy/pins.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { by } from "../../util/lists.ts";
import { messageOf } from "../../util/refusal.ts";
import { plural } from "../../util/text.ts";
import type { Barrier, Candidate } from "./admission.ts";
import type { CommandTools, Inventory } from "./command-tools.ts";
import type { Definition } from "./definition.ts";
import { DISTRUST } from "./discovery.ts";
import { commandIdentity } from "./names.ts";
import { findProgram } from "./program.ts";
import type { CommandTrust } from "./trust.ts";

export type DefinitionState = "on" | "off" | "invalid" | Barrier["kind"];

export interface DefinitionRow {
  readonly name: string;
  readonly scope: Scope;
  readonly path: string;
  readonly state: DefinitionState;
  /** Why a call would fail, or why the file is no tool. */
  readonly problem: string | null;
  readonly toolset: string | null;
  readonly definition: Definition | null;
}

export interface JobRow {
  readonly job: string;
  readonly name: string;
  readonly input: string;
  readonly pid: number | null;
  readonly seconds: number;
}

/** What `/dynamic-tools` shows, and prints with `--json`. */
export interface Report {
  readonly folders: Readonly<Record<Scope, string>>;
  readonly trust: CommandTrust | null;
  readonly warnings: readonly string[];
  readonly definitions: readonly DefinitionRow[];
  readonly jobs: readonly JobRow[];
}

const SHOWN_INPUT_CHARS = 500;

export function buildReport(inventory: Inventory, snapshot: Snapshot, tools: CommandTools): Report {
  const { folders, trust = null, candidates } = inventory;
  const definitions = candidates.map((candidate) => definitionRow(candidate, snapshot)).sort(by("name"));
  const jobs = tools.jobs.running.map(({ id, name, input, pid = null, startedAt }) => {
    const seconds = Math.floor((Date.now() - startedAt) / 1000);
    return { job: id, name, input: input.slice(0, SHOWN_INPUT_CHARS), pid, seconds };
  });
  const warnings = [...warningsOf(inventory, snapshot), tools.codemode.describeCost()].filter(Boolean);
  return { folders, trust, warnings, definitions, jobs };
}

function warningsOf({ candidates, problems, trust, waitName }: Inventory, { active }: Snapshot): string[] {
  const admitted = candidates.filter(({ barrier }) => !barrier);
  const yields = admitted.some(({ definition }) => definition?.yieldTimeMs !== undefined);
  const unseen = candidates.flatMap(({ barrier, error }) => (barrier?.kind === "untrusted" && error) || []);
  return [
    ...problems,
    ...admitted.map(usageProblem),
    trust && DISTRUST[trust],
    unseen.length > 0 && `Cannot show what ${plural(unseen.length, "definition")} would run. ${unseen[0]}`,
    admitted.length > 0 &&
      !active.has(CODEMODE_TOOL) &&
      "No script can run: --tools, --no-extensions or another extension keeps codemode inactive.",
    yields && waitName === undefined && "--tools keeps wait out, so commands run to their end and return no job.",
    yields && waitName === "tbox_wait" && "The name wait is taken or kept out, so scripts await jobs with tbox_wait.",
  ].filter((warning) => typeof warning === "string");
}

/** As after a file was renamed or copied. The model writes what `usage` shows. */
function usageProblem({ tool, path, definition }: Candidate): string | undefined {
  const called = [...(definition?.usage.matchAll(/\btools\.([\w$]+)/g) ?? [])].map(([, name]) => name);
  if (called.length === 0 || called.includes(tool)) return undefined;
  return `The usage in ${path} calls tools.${called[0]}, but the file's name makes it tools.${tool}.`;
}

function definitionRow(candidate: Candidate, { masked }: Snapshot): DefinitionRow {
  const { name, tool, scope, path, definition, error, barrier } = candidate;
  const state = barrier?.kind ?? (masked.has(tool) ? "off" : definition ? "on" : "invalid");
  const problem = barrier?.reason ?? (definition ? programProblem(definition.command, path) : error);
  const toolset = barrier ? null : commandIdentity(tool).id;
  return { name, scope, path, state, problem, toolset, definition: definition ?? null };
}

function programProblem(command: string, path: string): string | null {
  try {
    findProgram(command, path);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}
