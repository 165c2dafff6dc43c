import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import type { Hooks } from "./hooks.ts";
import type { Runtime } from "./runtime.ts";
import { argumentsBeforeFiles } from "./workarounds/tab-key.ts";

export interface SlashCommand {
  readonly name: string;
  readonly description: string;
  /** Whether Tab falls back on file names. */
  readonly mayNameFiles: boolean;
  /** `asked` is true after Tab, as opposed to a popup that opens by itself. */
  readonly complete: (typed: string, asked: boolean) => AutocompleteItem[];
  readonly run: (typed: string, ctx: ExtensionCommandContext) => Promise<void>;
}

export function registerSlashCommand(runtime: Runtime, command: SlashCommand): Hooks {
  const { name, description, mayNameFiles, complete, run } = command;
  runtime.pi.registerCommand(name, {
    description,
    getArgumentCompletions: (typed) => complete(typed, false),
    handler: (typed, ctx) => {
      runtime.noticePrompt(ctx.getSystemPromptOptions());
      return run(typed, ctx);
    },
  });
  return {
    onStart(_event, { mode, ui }) {
      if (mode !== "tui") return;
      ui.addAutocompleteProvider((current) =>
        argumentsBeforeFiles(name, mayNameFiles, (typed) => complete(typed, true), current),
      );
    },
  };
}
