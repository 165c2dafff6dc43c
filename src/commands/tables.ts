import { type Command, type CommandTable, commandWords } from "./command.ts";

/** What a feature adds to Pi's slash commands. */
export interface Commands {
  readonly command?: CommandTable;
  /** Further rows of `/tbox`. */
  readonly tbox?: readonly Command[];
  readonly preempt?: CommandTable["preempt"];
}

export function commandTables(features: readonly Commands[]): CommandTable[] {
  return features.flatMap(({ command: table }) => {
    if (table?.name !== "tbox") return table ?? [];
    const rows = [...table.commands, ...features.flatMap(({ tbox = [] }) => tbox)];
    const words = commandWords(rows);
    const preempt: Commands["preempt"] = (typed) => features.map((feature) => feature.preempt?.(typed)).find(Boolean);
    return { ...table, preempt, commands: rows.map((row) => ({ ...row, commandWords: words })) };
  });
}
