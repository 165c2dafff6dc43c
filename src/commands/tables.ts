import { type Command, type CommandTable, commandWords } from "./command.ts";

/** What a feature adds to Pi's slash commands. */
export interface Commands {
  readonly command?: CommandTable;
  /** Further rows of `/tbox`. */
  readonly tbox?: readonly Command[];
}

export function commandTables(features: readonly Commands[]): CommandTable[] {
  return features.flatMap(({ command: table }) => {
    if (table?.name !== "tbox") return table ?? [];
    const rows = [...table.commands, ...features.flatMap(({ tbox = [] }) => tbox)];
    const words = commandWords(rows);
    return { ...table, commands: rows.map((row) => ({ ...row, commandWords: words })) };
  });
}
