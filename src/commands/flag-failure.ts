import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Reply, ReplyTo } from "../bridge/reply.ts";
import type { Hooks } from "../pi/hooks.ts";
import { noteTold } from "../pi/notices.ts";
import { writeWhole } from "../pi/workarounds/stdout.ts";
import { messageOf } from "../util/refusal.ts";
import { safeText } from "../util/text.ts";

/** For a flag of `pi` that limits the tools. A script that asked for that must not go on to send them all. */
export function flagFailure(
  flag: string,
  replyTo: ReplyTo,
  meanwhile = "The flag was not applied.",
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
      noteTold(messageOf(error));
      await failAloud(ctx, replyTo(ctx, command), isFatal ? message : `${message}\n${meanwhile}`);
    },
  };
}

/** JSON mode may stream no entry before its first prompt, so a run would otherwise fail without a word. */
export async function failAloud(ctx: ExtensionContext, reply: Reply, message: string): Promise<void> {
  if (ctx.mode === "json") await writeWhole(process.stderr, `${safeText(message)}\n`);
  await reply.fail(message);
}
