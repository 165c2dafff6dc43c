import type { ToolLoadout } from "@earendil-works/pi-coding-agent";

/**
 * Pi runs a reply's calls in order if one of them names a sequential tool, and does not look at what a tool calls in
 * turn. Nor can `prepareLoadout` return a mode. But the loadout holds the very objects that Pi goes by, so this makes
 * the proxy sequential for as long as a tool that it stands for is.
 */
export function inheritExecutionMode({ declared }: ToolLoadout, proxy: string, targets: ReadonlySet<string>): void {
  const isSequential = declared.some(({ name, executionMode }) => executionMode === "sequential" && targets.has(name));
  const tool = declared.find(({ name }) => name === proxy);
  if (tool) tool.executionMode = isSequential ? "sequential" : undefined;
}
