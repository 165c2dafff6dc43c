import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Reply } from "../../bridge/reply.ts";
import { findUnit } from "../../commands/parameters.ts";
import type { Host } from "../../pi/host.ts";
import { writeWhole } from "../../pi/workarounds/stdout.ts";
import { planFocus } from "../../policy/plans/focus.ts";
import { messageOf } from "../../util/refusal.ts";
import { safeText } from "../../util/text.ts";

const FLAG = "tbox";

/** `pi --tbox <group|+toolset>` starts focused. */
export function installFocusFlag(host: Host): void {
  const { pi } = host;
  pi.registerFlag(FLAG, { type: "string", description: "Start focused on a tbox group or +toolset" });

  let due = false;
  let failed = false;
  const applyIfDue = async (ctx: ExtensionContext): Promise<void> => {
    const word = pi.getFlag(FLAG);
    if (!due || typeof word !== "string") return;
    due = false;
    const command = `pi --${FLAG} ${word}`;
    try {
      host.refuseInSubagent();
      const snapshot = host.rescan();
      host.commit(planFocus(snapshot, findUnit(snapshot, word.trim())), { command });
    } catch (error) {
      const message = `--${FLAG}: ${messageOf(error)}`;
      failed = ctx.mode === "print" || ctx.mode === "json";
      // JSON mode streams no entry before its first prompt, so this would otherwise fail without a word.
      if (ctx.mode === "json") await writeWhole(process.stderr, `${safeText(message)}\n`);
      await new Reply(pi, ctx, host.store, command).fail(failed ? message : `${message}\nThe flag was not applied.`);
    }
  };

  pi.on("session_start", ({ reason }) => {
    // A reload, a fork or a resume from inside Pi must not bring back a focus that the user left.
    due = reason === "startup" || reason === "new";
  });
  // Not sooner: other extensions declare toolsets and MCP servers in their own session_start.
  pi.on("resources_discover", (_event, ctx) => applyIfDue(ctx));
  pi.on("input", async (_event, ctx) => {
    await applyIfDue(ctx);
    // A script that asked for a focus must not go on to send every tool.
    return failed ? { action: "handled" } : undefined;
  });
}
