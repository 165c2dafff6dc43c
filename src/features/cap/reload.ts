// Pi reads its compaction settings only as it starts or reloads, and a reload puts a new copy of us in this one's place.
import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ReplyTo } from "../../bridge/reply.ts";
import { processMemory } from "../../config/process-memory.ts";
import { trustsOnReload } from "../../pi/workarounds/project-trust.ts";
import type { Invocation } from "../feature.ts";

export type CapCall = Pick<Invocation, "ctx" | "reply" | "line">;

/** By session, what the copy of us that runs there now can answer with. */
const successors = (): Map<string, { ctx: ExtensionContext; replyTo: ReplyTo }> => processMemory("cap-successors");

export class Reloader {
  readonly #replyTo: ReplyTo;
  #sessionId: string | undefined;
  /** Of several commands that wait for one run, only the last reloads. */
  #waiting: CapCall | undefined;
  #dialog: PromiseWithResolvers<void> | undefined;

  constructor(replyTo: ReplyTo) {
    this.#replyTo = replyTo;
  }

  start(ctx: ExtensionContext): void {
    this.#sessionId = ctx.sessionManager.getSessionId();
    successors().set(this.#sessionId, { ctx, replyTo: this.#replyTo });
  }

  stop(): void {
    if (this.#sessionId) successors().delete(this.#sessionId);
    this.#waiting = undefined;
    this.dialogClosed();
  }

  /** A reload would tear a dialog away, with whatever the user has entered in it. */
  dialogOpened(): void {
    this.#dialog ??= Promise.withResolvers();
  }

  dialogClosed(): void {
    this.#dialog?.resolve();
    this.#dialog = undefined;
  }

  /** The new copy gives the reply, because a reload clears the terminal's notices and ends this copy's context. */
  async reloadAndSay(call: CapCall, text: string): Promise<void> {
    const { ctx, reply, line } = call;
    const sessionId = ctx.sessionManager.getSessionId();
    const isDue = (): boolean => this.#waiting === call;
    this.#waiting = call;
    const isBusy = (): boolean => !ctx.isIdle() || this.#dialog !== undefined;
    if (isBusy()) await reply.say("Saved. Pi will reload to apply it once it has finished what it is doing.");
    while (isDue() && isBusy()) {
      await Promise.all([ctx.waitForIdle(), this.#dialog?.promise]);
      // The run may have ended because the session is ending, or a queued prompt may be about to start.
      await nextTurnOfLoop();
    }
    if (!isDue()) return;
    const mayTrust = trustsOnReload(ctx);
    await ctx.reload();
    const successor = successors().get(sessionId);
    if (!successor) return;
    const lines = [
      text,
      // The terminal shows why a reload has failed, and does not throw.
      isDue() ? "Pi has not reloaded, so run /reload to apply it." : "Pi has reloaded to apply it.",
      // Our reply takes the place of the notice in which Pi says this.
      mayTrust && !trustsOnReload(successor.ctx) && "As it reloaded, Pi saved this project as trusted. See /trust.",
    ];
    await successor.replyTo(successor.ctx, line).say(lines.filter(Boolean).join("\n"));
  }
}
