import type { SessionShutdownEvent, SessionStartEvent } from "@earendil-works/pi-coding-agent";

const LAST_SHUTDOWN = Symbol.for("pi-tbox-ink.last-shutdown");

/**
 * Only `session_start` says why a session starts, and a neighbour's prompt can come before ours. The session before
 * ended for the same reason, so that is noted where it outlives the extension.
 */
export function noteShutdown({ reason }: SessionShutdownEvent): void {
  Reflect.set(globalThis, LAST_SHUTDOWN, reason === "quit" ? undefined : reason);
}

export function expectedStart(): SessionStartEvent {
  return { type: "session_start", reason: Reflect.get(globalThis, LAST_SHUTDOWN) ?? "startup" };
}
