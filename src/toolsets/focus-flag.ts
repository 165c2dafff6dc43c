import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Reply } from "../bridge/reply.ts";
import { messageOf } from "../core/refusal.ts";
import type { Host } from "../host/host.ts";
import { findUnit } from "./parameters.ts";
import { planFocus } from "./plans/focus.ts";

const FLAG = "tbox";

/** `pi --tbox <group|+toolset>` starts focused. */
export function installFocusFlag(host: Host): void {
  const { pi } = host;
  pi.registerFlag(FLAG, { type: "string", description: "Start focused on a tbox group or +toolset" });

  let failed = false;
  pi.on("session_start", async ({ reason }, ctx) => {
    const word = pi.getFlag(FLAG);
    // A reload, a fork or a resume from inside Pi must not bring back a focus that the user left.
    if (typeof word !== "string" || (reason !== "startup" && reason !== "new")) return;
    const command = `pi --${FLAG} ${word}`;
    try {
      const snapshot = host.refresh();
      host.commit(planFocus(snapshot, findUnit(snapshot, word.trim())), { command });
    } catch (error) {
      failed = isOneShot(ctx);
      await new Reply(pi, ctx, host.store, command).fail(`--${FLAG}: ${messageOf(error)}`);
    }
  });
  // A script that asked for a focus must not go on to send every tool.
  pi.on("input", () => (failed ? { action: "handled" } : undefined));
}

function isOneShot({ mode }: ExtensionContext): boolean {
  return mode === "print" || mode === "json";
}
