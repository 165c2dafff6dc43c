import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Under `--tools`, any registration makes Pi reactivate every listed tool. This leaves all but `names` as they were. */
export function registerQuietly(pi: ExtensionAPI, names: readonly string[], register: () => void): void {
  if (names.length === 0) return;
  const allowed = new Set([...pi.getActiveTools(), ...names]);
  register();
  const active = pi.getActiveTools();
  if (active.some((name) => !allowed.has(name))) pi.setActiveTools(active.filter((name) => allowed.has(name)));
}
