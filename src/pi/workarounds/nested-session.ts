import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

const MAIN_SESSION = Symbol.for("pi-tbox-ink.main-session");

/**
 * Tells whether a session is a subagent inside its parent's process, of which Pi says nothing. The `pi` command ends
 * one session before it loads the next, so one that loads while another runs is an extension's. A program that embeds
 * Pi may run many as equals. Call this while loading, and the result as the session starts.
 */
export function watchNesting(isRunning: () => boolean): (ctx: ExtensionContext) => boolean {
  const hasParent = /^pi(-rpc)?$/.test(process.title) && Reflect.get(globalThis, MAIN_SESSION)?.() === true;
  return ({ hasUI }) => {
    const isNested = hasParent && !hasUI;
    if (!isNested) Reflect.set(globalThis, MAIN_SESSION, isRunning);
    return isNested;
  };
}
