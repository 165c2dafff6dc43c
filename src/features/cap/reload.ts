// Pi reads its compaction settings only as it starts or reloads, and a reload puts a new copy of us in this one's place.
import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ReplyTo } from "../../bridge/reply.ts";
import { processMemory } from "../../config/process-memory.ts";
import type { Invocation } from "../feature.ts";

type Speaker = (line: string, text: string) => Promise<void>;

/** By session, the copy of us that runs there now. */
const speakers = (): Map<string, Speaker> => processMemory("cap-speakers");

export class Reloader {
  readonly #replyTo: ReplyTo;
  #sessionId: string | undefined;
  /** Of several commands that wait for one run, only the last reloads. */
  #waiting: Invocation | undefined;

  constructor(replyTo: ReplyTo) {
    this.#replyTo = replyTo;
  }

  start(ctx: ExtensionContext): void {
    this.#sessionId = ctx.sessionManager.getSessionId();
    speakers().set(this.#sessionId, (line, text) => this.#replyTo(ctx, line).say(text));
  }

  stop(): void {
    if (this.#sessionId) speakers().delete(this.#sessionId);
    this.#waiting = undefined;
  }

  /** The new copy gives the reply, because a reload clears the terminal's notices and ends this copy's context. */
  async reloadAndSay(invocation: Invocation, text: string): Promise<void> {
    const { ctx, reply, line } = invocation;
    const sessionId = ctx.sessionManager.getSessionId();
    const isDue = (): boolean => this.#waiting === invocation;
    this.#waiting = invocation;
    if (!ctx.isIdle()) await reply.say("Saved. Pi will reload to apply it once it has finished what it is doing.");
    while (isDue() && !ctx.isIdle()) {
      await ctx.waitForIdle();
      // The run may have ended because the session is ending, or a queued prompt may be about to start.
      await nextTurnOfLoop();
    }
    if (!isDue()) return;
    await ctx.reload();
    // The terminal shows why a reload has failed, and does not throw.
    const outcome = isDue() ? "Pi has not reloaded, so run /reload to apply it." : "Pi has reloaded to apply it.";
    await speakers().get(sessionId)?.(line, `${text}\n${outcome}`);
  }
}
