// Tells a new user, once, of a step that would have saved much.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { readNotices } from "../../config/notices.ts";
import type { Hooks } from "../../pi/hooks.ts";
import type { SourceUses } from "./source.ts";

/** The start, and a prompt that was given with it, come first. */
const QUIET_MS = 1_000;

export function savingNotice(session: SourceUses): Hooks & { readonly dismiss: () => void } {
  let isDone = false;
  let stop = (): void => {};

  const wait = (ctx: ExtensionContext): void => {
    stop();
    if (isDone || ctx.mode !== "tui") return;
    const work = new AbortController();
    const look = async (): Promise<void> => {
      if (!ctx.isIdle()) return;
      if (!readNotices().spend) await (await import("./first-look.ts")).tellOfSaving(session, ctx, work.signal);
      isDone = true;
    };
    // Nobody asked for it, so a failure is not worth a word. `/tbox spend` would name the cause.
    const timer = setTimeout(() => look().catch(() => {}), QUIET_MS).unref();
    stop = () => {
      clearTimeout(timer);
      work.abort();
    };
  };

  return {
    onReady: ({ early }, ctx) => (early ? undefined : wait(ctx)),
    onRun: () => stop(),
    onSettled: (_event, ctx) => wait(ctx),
    onShutdown: () => stop(),
    dismiss() {
      isDone = true;
      stop();
    },
  };
}
