import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

/**
 * `pi -p` ends by printing the session's last answer, even if only commands ran. After a resume that old text would
 * follow our report and break its JSON. No API stops it, so those very writes are dropped, unless a prompt runs first.
 */
export function createStaleAnswerFilter(): { withhold: (ctx: ExtensionContext) => void; forget: () => void } {
  let stale: string[] | undefined;
  const withhold = ({ sessionManager }: ExtensionContext): void => {
    const last = stale ? undefined : sessionManager.buildSessionProjection().messages.at(-1);
    if (last?.role !== "assistant" || last.timestamp >= performance.timeOrigin) return;
    stale = last.content.flatMap((part) => (part.type === "text" ? `${part.text}\n` : []));
    const { stdout } = process;
    const write = stdout._write.bind(stdout);
    stdout._write = (chunk, encoding, done) => {
      if (String(chunk) !== stale?.[0]) return write(chunk, encoding, done);
      stale.shift();
      done();
    };
  };
  return { withhold, forget: () => void stale?.splice(0) };
}
