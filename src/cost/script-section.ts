export const USAGE_SECTION = "command_tools";

/** By command tool, the item that it has in that section of the prompt while it is on. */
export type Usages = readonly (readonly [tool: string, item: string])[];

/** Blank when there is no item. */
export function usageSection(usages: Usages): string {
  const items = usages.map(([, item]) => item);
  return items.length === 0 ? "" : ["Commands to call from codemode scripts:", ...items].join("\n");
}
