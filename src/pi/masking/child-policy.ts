import { Type } from "typebox";
import type { JsonObject } from "../../util/json.ts";
import { fieldsOf } from "../../util/shape.ts";

const POLICY = Type.Object({ childPolicy: Type.Enum(["defer", "settings"]) });

/**
 * Takes charge of this process's tools, unless a parent Pi has: then it returns that parent's pid.
 * `settings` is strongest first.
 */
export function claimOrDefer(settings: readonly JsonObject[]): string | undefined {
  if (settings.map((file) => fieldsOf(POLICY, file.piToolMasking).childPolicy).find(Boolean) === "settings") {
    delete process.env.PI_TOOLMASKING_DEFER;
    return undefined;
  }
  process.env.PI_TOOLMASKING_DEFER ||= String(process.pid);
  const owner = process.env.PI_TOOLMASKING_DEFER;
  return owner === String(process.pid) ? undefined : owner;
}
