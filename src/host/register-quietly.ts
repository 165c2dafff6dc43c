import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { OwnToolRole } from "../core/catalog.ts";
import type { Host } from "./host.ts";

export interface Registration {
  readonly tool: ToolDefinition;
  readonly role: OwnToolRole;
}

/** Under `--tools`, any registration makes Pi reactivate every listed tool. This leaves the others as they were. */
export function registerQuietly(host: Host, registrations: readonly Registration[]): void {
  if (registrations.length === 0) return;
  const allowed = new Set([...host.pi.getActiveTools(), ...registrations.map(({ tool }) => tool.name)]);
  for (const { tool, role } of registrations) host.registerTool(tool, role);
  const active = host.pi.getActiveTools();
  if (active.some((name) => !allowed.has(name))) host.pi.setActiveTools(active.filter((name) => allowed.has(name)));
}
