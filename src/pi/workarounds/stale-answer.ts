import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

const TRUNCATED = "Response was truncated: the model reached its output token limit.";

interface StaleAnswerFilter {
  /** `isData` is for a report in JSON, which no text may follow. */
  readonly withhold: (ctx: ExtensionContext, isData: boolean) => void;
  readonly forget: () => void;
}

/**
 * `pi -p` ends by printing the session's last answer, or that turn's error with exit code 1, even if a command ran last.
 * The text would break our report's JSON, and after a resume the code would call the report a failure. No API stops
 * either, so those very writes are dropped and the code is put back, unless a prompt runs first.
 */
export function createStaleAnswerFilter(): StaleAnswerFilter {
  let stale: { answer: string[]; error: string[] } | undefined;
  const withhold: StaleAnswerFilter["withhold"] = ({ sessionManager }, isData) => {
    const last = stale ? undefined : sessionManager.buildSessionProjection().messages.at(-1);
    if (last?.role !== "assistant") return;
    const isOld = last.timestamp < performance.timeOrigin;
    if (!isOld && !isData) return;
    const answer = last.content.flatMap((part) => (part.type === "text" ? part.text : []));
    const error = last.stopReason === "length" ? TRUNCATED : last.errorMessage || `Request ${last.stopReason}`;
    // A prompt of this run that failed is still this run's failure.
    stale = { answer, error: isOld ? [error] : [] };
    dropLines(process.stdout, stale.answer);
    dropLines(process.stderr, stale.error, keepExitCode);
  };
  const forget = (): void => {
    for (const lines of Object.values(stale ?? {})) lines.splice(0);
    stale = undefined;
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
