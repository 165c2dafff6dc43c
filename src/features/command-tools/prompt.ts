import type { ScriptSection } from "../../cost/script-section.ts";
import type { Candidate } from "./admission.ts";
import { yieldNote } from "./command-tool.ts";

/** The usage of each definition that is not deferred. */
export function usagesOf(admitted: readonly Candidate[], waitName: string | undefined): ScriptSection {
  const items = admitted.flatMap(({ tool, definition }) => {
    if (!definition || definition.deferLoading) return [];
    const note = yieldNote(definition, waitName);
    return [[tool, `- ${[definition.usage, ...(note ? [note] : [])].join("\n").replaceAll("\n", "\n  ")}`] as const];
  });
  return { name: "command_tools", heading: "Commands to call from codemode scripts:", items };
}
