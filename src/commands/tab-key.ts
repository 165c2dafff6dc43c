import type { AutocompleteProvider } from "@earendil-works/pi-tui";

/** With no popup open, Pi's Tab completes file names even inside a command. This asks the command first. */
export function argumentsBeforeFiles(command: string, current: AutocompleteProvider): AutocompleteProvider {
  return {
    triggerCharacters: current.triggerCharacters,
    async getSuggestions(lines, line, column, options) {
      const ours = options.force && lines[line]?.trimStart().startsWith(`/${command} `);
      const found = ours ? await current.getSuggestions(lines, line, column, { ...options, force: false }) : null;
      return found ?? current.getSuggestions(lines, line, column, options);
    },
    applyCompletion: (...args) => current.applyCompletion(...args),
    shouldTriggerFileCompletion: (lines, line, column) =>
      lines[line]?.trimStart().startsWith(`/${command} `) ||
      (current.shouldTriggerFileCompletion?.(lines, line, column) ?? true),
  };
}
