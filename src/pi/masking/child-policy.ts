import { type JsonObject, objectIn } from "../../util/json.ts";

/**
 * Takes charge of this process's tools, unless a parent Pi has: then it returns that parent's pid.
 * `settings` is strongest first.
 */
export function claimOrDefer(settings: readonly JsonObject[]): string | undefined {
  const policies = settings.map((file) => objectIn(file.piToolMasking).childPolicy);
  if (policies.find((policy) => policy === "defer" || policy === "settings") === "settings") {
    delete process.env.PI_TOOLMASKING_DEFER;
    return undefined;
  }
  process.env.PI_TOOLMASKING_DEFER ||= String(process.pid);
  const owner = process.env.PI_TOOLMASKING_DEFER;
  return owner === String(process.pid) ? undefined : owner;
}
