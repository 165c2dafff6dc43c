import type { Focus } from "../../policy/ledger.ts";
import { isObject } from "../../util/json.ts";

const MIRROR = "__piToolMaskingModuleState";

/** A v1 copy takes the mode from here, not from the branch, and would bring back a focus that the user left. */
export function mirrorFocus(focus: Focus | undefined): void {
  const existing: unknown = Reflect.get(globalThis, MIRROR);
  const mirror = isObject(existing) ? existing : {};
  mirror.defaultResolutionMode = focus ? "allowlist" : "exclusion";
  mirror.activeAllowlist = focus && [...focus.allowlist];
  Reflect.set(globalThis, MIRROR, mirror);
}
