import type { AutocompleteItem, AutocompleteProvider } from "@earendil-works/pi-tui";

/** With no popup open, Pi's Tab completes file names even inside a command. This asks the command first. */
export function argumentsBeforeFiles(
  name: string,
  mayNameFiles: boolean,
  complete: (typed: string) => AutocompleteItem[],
  current: AutocompleteProvider,
): AutocompleteProvider {
  const start = `/${name} `;
  return {
    triggerCharacters: current.triggerCharacters,
    async getSuggestions(lines, line, column, options) {
      const text = lines[line]?.slice(0, column).trimStart() ?? "";
      if (!options.force || !text.startsWith(start)) return current.getSuggestions(lines, line, column, options);
      const prefix = text.slice(start.length);
      const items = complete(prefix);
      if (items.length > 0) return { items, prefix };
      return mayNameFiles ? current.getSuggestions(lines, line, column, options) : null;
    },
    applyCompletion: (...args) => current.applyCompletion(...args),
    shouldTriggerFileCompletion: (lines, line, column) =>
      lines[line]?.trimStart().startsWith(start) ||
      (current.shouldTriggerFileCompletion?.(lines, line, column) ?? true),
  };
}
