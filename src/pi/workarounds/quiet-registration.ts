import type { Writer } from "../writer.ts";

/**
 * Pi cannot register a tool and leave the others alone: under `--tools`, any registration reactivates every listed
 * tool. This leaves all but `names` as they were.
 */
export function registerQuietly(writer: Writer, names: readonly string[], register: () => void): void {
  if (names.length === 0) return;
  const allowed = new Set([...writer.active(), ...names]);
  register();
  const active = writer.active();
  if (active.some((name) => !allowed.has(name))) writer.set(active.filter((name) => allowed.has(name)));
}
