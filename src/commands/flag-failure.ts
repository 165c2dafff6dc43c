import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ReplyTo } from "../bridge/reply.ts";
import type { Hooks } from "../pi/hooks.ts";
import { writeWhole } from "../pi/workarounds/stdout.ts";
import { messageOf } from "../util/refusal.ts";
import { safeText } from "../util/text.ts";

/** For a flag of `pi` that limits the tools. A script that asked for that must not go on to send them all. */
export function flagFailure(
  flag: string,
  replyTo: ReplyTo,
): { hooks: Hooks; report: (ctx: ExtensionContext, command: string, error: unknown) => Promise<void> } {
  let isFatal = false;
  return {
    hooks: {
      onInput: () => (isFatal ? { action: "handled" } : undefined),
      // Another extension can start a run with no input.
      onRun: (_event, ctx) => (isFatal ? ctx.abort() : undefined),
    },
    async report(ctx, command, error) {
      const message = `--${flag}: ${messageOf(error)}`;
      isFatal = ctx.mode === "print" || ctx.mode === "json";
      // JSON mode streams no entry before its first prompt, so this would otherwise fail without a word.
      if (ctx.mode === "json") await writeWhole(process.stderr, `${safeText(message)}\n`);
      await replyTo(ctx, command).fail(isFatal ? message : `${message}\nThe flag was not applied.`);
    },
  };
}
