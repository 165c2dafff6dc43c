/** A section of the prompt that tells scripts of tools which are never declared. */
export interface ScriptSection {
  readonly name: string;
  readonly heading: string;
  /** By tool, the item that it has there while it is on. */
  readonly items: readonly (readonly [tool: string, item: string])[];
}

/** Blank when there is no item. */
export function sectionText({ heading, items }: ScriptSection, isOn: (tool: string) => boolean): string {
  const shown = items.flatMap(([tool, item]) => (isOn(tool) ? item : []));
  return shown.length === 0 ? "" : [heading, ...shown].join("\n");
}
