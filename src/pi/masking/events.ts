import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Toolset } from "../../policy/toolset.ts";

type EventBus = ExtensionAPI["events"];

const CHANGED = "toolset:changed";
const RESTORED = "toolset:restored";

export function emitChanged(events: EventBus, { id, tools, emitMemberEvents }: Toolset, enabled: boolean): void {
  events.emit(CHANGED, { id, enabled });
  if (emitMemberEvents) for (const member of tools) events.emit(CHANGED, { id, enabled, member });
}

/** Returns the functions that stop listening. */
export function onToolsetEvents(events: EventBus, listener: () => void): (() => void)[] {
  return [CHANGED, RESTORED].map((channel) => events.on(channel, listener));
}
