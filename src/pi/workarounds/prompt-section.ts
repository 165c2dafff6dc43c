import type { BeforeAgentStartEvent } from "@earendil-works/pi-coding-agent";

/**
 * Adds a section whose text depends on the tools. Later extensions may still change those, so the text is
 * written when Pi reads it, after every handler. Pi leaves out a blank section.
 */
export function addPromptSection(event: BeforeAgentStartEvent, name: string, write: () => string): void {
  let replacement: string | undefined;
  Object.defineProperty(event.systemPromptOptions.sections, name, {
    enumerable: true,
    configurable: true,
    get: () => replacement ?? write(),
    set: (text: string) => {
      replacement = text;
    },
  });
}
