// Reads past sessions for a command, and shows how far that has come in the way that the mode allows.
import { createStore } from "zustand/vanilla";
import { NO_PROGRESS, type Progress, percentDone } from "../archive/progress.ts";
import { lazyView } from "../bridge/view.ts";
import type { Call } from "./controls.ts";

const readingView = lazyView(() => import("../../components/common/reading.tsx"), "Reading");

/** Undefined if the user cancels. `name` is the command's word. */
export async function readWithProgress<Result>(
  { ctx, reply }: Call,
  name: string,
  read: (signal: AbortSignal, onProgress: (progress: Progress) => void) => Promise<Result>,
): Promise<Result | undefined> {
  const cancel = new AbortController();
  if (ctx.mode !== "tui") {
    // RPC mode has no panel, so a client sees a status.
    const show = (text?: string): void => (ctx.mode === "rpc" ? ctx.ui.setStatus(`tbox-${name}`, text) : undefined);
    return read(cancel.signal, (progress) => show(`Reading sessions: ${percentDone(progress)}%`)).finally(show);
  }
  const progress = createStore<Progress>(() => NO_PROGRESS);
  const reading = read(cancel.signal, progress.setState).catch((error) =>
    cancel.signal.aborted ? undefined : Promise.reject(error),
  );
  try {
    await reply.open(readingView, { title: `/tbox ${name}`, progress, finished: Promise.allSettled([reading]) });
  } finally {
    cancel.abort();
  }
  return reading;
}
