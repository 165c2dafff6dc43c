import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

const TRUNCATED = "Response was truncated: the model reached its output token limit.";

/**
 * `pi -p` ends by printing the session's last answer, or that turn's error with exit code 1, even if only commands ran.
 * After a resume the old text would break our report's JSON, and the code would call it a failure. No API stops
 * either, so those very writes are dropped and the code is put back, unless a prompt runs first.
 */
export function createStaleAnswerFilter(): { withhold: (ctx: ExtensionContext) => void; forget: () => void } {
  let stale: { answer: string[]; error: string[] } | undefined;
  const withhold = ({ sessionManager }: ExtensionContext): void => {
    const last = stale ? undefined : sessionManager.buildSessionProjection().messages.at(-1);
    if (last?.role !== "assistant" || last.timestamp >= performance.timeOrigin) return;
    const error = last.stopReason === "length" ? TRUNCATED : last.errorMessage || `Request ${last.stopReason}`;
    stale = { answer: last.content.flatMap((part) => (part.type === "text" ? part.text : [])), error: [error] };
    dropLines(process.stdout, stale.answer);
    dropLines(process.stderr, stale.error, keepExitCode);
  };
  const forget = (): void => {
    for (const lines of Object.values(stale ?? {})) lines.splice(0);
  };
  return { withhold, forget };
}

function dropLines(stream: NodeJS.WriteStream, lines: string[], onDrop?: () => void): void {
  const write = stream._write.bind(stream);
  stream._write = (chunk, encoding, done) => {
    if (lines.length === 0 || String(chunk) !== `${lines[0]}\n`) return write(chunk, encoding, done);
    lines.shift();
    onDrop?.();
    done();
  };
}

/** Pi sets its 1 after the last event. */
function keepExitCode(): void {
  const { exitCode = 0 } = process;
  process.once("exit", (code) => {
    if (code === 1) process.exitCode = exitCode;
  });
}
