import type { LoadedFile } from "./definition.ts";
import { nameProblem, toolNameOf } from "./names.ts";

/** Why a file is no tool. */
export interface Barrier {
  readonly kind: "untrusted" | "shadowed" | "skipped" | "excluded";
  readonly reason: string;
}

export type Candidate = LoadedFile & { readonly tool: string; readonly barrier?: Barrier };

export interface Surroundings {
  /** Why the project's files may not run. */
  readonly distrust: string | undefined;
  /** Where each of the other tools comes from, by the name that scripts use. */
  readonly otherTools: ReadonlyMap<string, string>;
  readonly isExcluded: (tool: string) => boolean;
}

/** Decides which files become tools. The first of a name wins, even if it is invalid; an untrusted one has no say. */
export function admit(files: readonly LoadedFile[], { distrust, otherTools, isExcluded }: Surroundings): Candidate[] {
  const winners = new Map<string, LoadedFile>();
  const barrierOf = (file: LoadedFile, tool: string): Barrier | undefined => {
    if (file.scope === "project" && distrust) return { kind: "untrusted", reason: distrust };
    const owner = otherTools.get(tool);
    const problem = nameProblem(file.name) ?? (owner && `The name belongs to a tool from ${owner}.`);
    if (problem) return { kind: "skipped", reason: `${problem} Rename the file.` };

    const winner = winners.get(tool);
    if (winner?.scope === file.scope) {
      return { kind: "skipped", reason: `${winner.path} is also the tool ${tool}. Rename one of them.` };
    }
    if (winner) return { kind: "shadowed", reason: `${winner.path} takes its place.` };
    winners.set(tool, file);
    if (!isExcluded(tool)) return undefined;
    return { kind: "excluded", reason: `Pi's --tools or --exclude-tools keeps it out. Allow ${tool} there.` };
  };
  return files.map((file) => {
    const tool = toolNameOf(file.name);
    return { ...withUsageFor(file, tool), tool, barrier: barrierOf(file, tool) };
  });
}

/** Older Pi versions know a tool only by the name that it is registered under. */
function withUsageFor(file: LoadedFile, tool: string): LoadedFile {
  if (!file.definition) return file;
  const usage = file.definition.usage.replaceAll(`tools.${file.name}`, `tools.${tool}`);
  return { ...file, definition: { ...file.definition, usage } };
}
