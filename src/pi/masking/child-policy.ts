import { CHILD_POLICY } from "../../config/ignored.ts";
import type { JsonObject } from "../../util/json.ts";
import { fieldsOf } from "../../util/shape.ts";

/**
 * Takes charge of this process's tools, unless a parent Pi has: then it returns that parent's pid.
 * `settings` is strongest first. `isNested` is for a session inside its parent's process.
 */
export function claimOrDefer(settings: readonly JsonObject[], isNested: boolean): string | undefined {
  if (settings.map((file) => fieldsOf(CHILD_POLICY, file.piToolMasking).childPolicy).find(Boolean) === "settings") {
    delete process.env.PI_TOOLMASKING_DEFER;
    return undefined;
  }
  const [own, inherited = ""] = [String(process.pid), process.env.PI_TOOLMASKING_DEFER];
  if (inherited !== own && isAlive(inherited)) return inherited;
  process.env.PI_TOOLMASKING_DEFER = own;
  return isNested ? own : undefined;
}

/** A tmux server or an editor keeps the variable long after the Pi that started it. */
function isAlive(pid: string): boolean {
  try {
    // Signal 0 only asks.
    return /^[1-9]\d*$/.test(pid) && process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
