import { yieldNote } from "./command-tool.ts";
import type { Inventory } from "./command-tools.ts";

export const PROMPT_SECTION = "command_tools";

/** The usage of each callable definition that is not deferred. Blank when there is none. */
export function promptSection({ candidates, waitName }: Inventory, isOff: (tool: string) => boolean): string {
  const lines = candidates.flatMap(({ tool, definition, barrier }) => {
    if (barrier || !definition || definition.deferLoading || isOff(tool)) return [];
    const note = yieldNote(definition, waitName);
    return `- ${[definition.usage, ...(note ? [note] : [])].join("\n").replaceAll("\n", "\n  ")}`;
  });
  return lines.length === 0 ? "" : ["Commands to call from codemode scripts:", ...lines].join("\n");
}
