import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

/**
 * `pi -p` ends by printing the session's last answer, even if only commands ran. After a resume that old text would
 * follow our report and break its JSON. No API stops it, so those very writes are dropped, unless a prompt runs first.
 */
export function withholdStaleAnswer(pi: ExtensionAPI, { sessionManager }: ExtensionContext): void {
  const last = sessionManager.buildSessionProjection().messages.at(-1);
  if (last?.role !== "assistant" || last.timestamp >= performance.timeOrigin) return;
  const stale = last.content.flatMap((part) => (part.type === "text" ? `${part.text}\n` : []));
  pi.on("agent_start", () => void stale.splice(0));

  const { stdout } = process;
  const write = stdout._write.bind(stdout);
  stdout._write = (chunk, encoding, done) => {
    if (String(chunk) !== stale[0]) return write(chunk, encoding, done);
    stale.shift();
    done();
  };
}
