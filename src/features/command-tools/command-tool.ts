import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import type { ScriptSection } from "../../cost/script-section.ts";
import { isObject, objectIn } from "../../util/json.ts";
import { grouped } from "../../util/text.ts";
import type { Candidate } from "./admission.ts";
import type { Definition } from "./definition.ts";
import { type Jobs, outcomeWithin, resultOf, TEXT_OR_JOB } from "./jobs.ts";
import { findProgram } from "./program.ts";

/** `waitTool` is the name of the tool that awaits jobs. With none, a command runs to its end instead of yielding. */
export function commandTool(candidate: Candidate, jobs: Jobs, waitTool: string | undefined): ToolDefinition {
  const { name, tool, path, definition, error } = candidate;
  const yieldTimeMs = waitTool === undefined ? undefined : definition?.yieldTimeMs;
  return {
    name: tool,
    label: name,
    description: definition ? helpOf(definition, waitTool) : `Invalid definition. ${error}`,
    parameters: Type.Object({ input: Type.Optional(Type.String()) }),
    outputSchema: yieldTimeMs === undefined ? undefined : TEXT_OR_JOB,
    exposure: "deferred",
    prepareArguments: (given) => (definition ? argumentsOf(given, name, definition) : {}),
    async execute(_id, params, signal, _onUpdate, { cwd }) {
      if (!definition) throw new Error(error);
      const { input } = params as { input?: string };
      const found = findProgram(definition.command, path);
      const stdin = definition.input === "stdin" ? (input ?? "") : undefined;
      const last = stdin === undefined && input !== undefined ? [input] : [];
      const program = { ...found, args: [...found.args, ...definition.args, ...last] };
      const job = await jobs.start({ name, program, cwd, stdin }, input ?? "", signal);

      const outcome = await outcomeWithin(job, yieldTimeMs, signal);
      if (!outcome && signal?.aborted) {
        job.stop("because its call was cancelled");
        return resultOf(job, await job.outcome);
      }
      if (!outcome) jobs.handOut(job);
      return resultOf(job, outcome);
    },
  };
}

function yieldNote({ yieldTimeMs }: Definition, waitTool: string | undefined): string | undefined {
  if (yieldTimeMs === undefined || waitTool === undefined) return undefined;
  const wait = `await tools.${waitTool}({ job })`;
  return `If it still runs after ${grouped(yieldTimeMs)} ms it returns { job }, and ${wait} gives the result.`;
}

function helpOf(definition: Definition, waitTool: string | undefined): string {
  const { usage, description, output } = definition;
  const lines = [`Usage: ${usage}`, description, output && `Output: ${output}`, yieldNote(definition, waitTool)];
  return lines.filter(Boolean).join("\n");
}

/** Scripts pass the string itself. A provider that was shown the schema passes `{ input }`. */
function argumentsOf(given: unknown, name: string, { usage, input: channel }: Definition): { input?: string } {
  const isWrapped = isObject(given) && Object.keys(given).every((key) => key === "input");
  const input = isWrapped ? objectIn(given).input : given;
  if (input === undefined || input === null) return {};
  if (typeof input === "object") {
    throw new Error(`${name} takes one string. Pass data through JSON.stringify. Usage: ${usage}`);
  }
  if (channel === "arg" && String(input).includes("\0")) {
    throw new Error(`${name} takes its input as an argument, which cannot hold a NUL character.`);
  }
  return { input: String(input) };
}

/** The usage of each definition that is not deferred. */
export function usagesOf(admitted: readonly Candidate[], waitName: string | undefined): ScriptSection {
  const items = admitted.flatMap(({ tool, definition }) => {
    if (!definition || definition.deferLoading) return [];
    const note = yieldNote(definition, waitName);
    return [[tool, `- ${[definition.usage, ...(note ? [note] : [])].join("\n").replaceAll("\n", "\n  ")}`] as const];
  });
  return { name: "command_tools", heading: "Commands to call from codemode scripts:", items };
}
