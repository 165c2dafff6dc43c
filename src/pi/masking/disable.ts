import { isObject, objectIn } from "../../util/json.ts";
import { forEachEntry } from "./registry.ts";

const LISTENER = Symbol.for("pi-tbox-ink.on-disable");

/**
 * A copy that finds none of a toolset's tools active takes it for off, and its `disable()` then leaves no entry and
 * no event. Tools that rules keep off look just like that, so the handle itself is the only place to hear of it.
 */
export function onOwnerDisable(listener: (id: string, api: unknown) => void): void {
  forEachEntry(({ spec, toolset: handle }) => {
    const [{ id }, { disable }] = [objectIn(spec), objectIn(handle)];
    if (!isObject(handle) || typeof disable !== "function" || typeof id !== "string") return;
    // A handle outlives a reload, so it is wrapped once, and only its listener is replaced.
    const isWrapped = LISTENER in handle;
    if (!Reflect.defineProperty(handle, LISTENER, { value: listener, configurable: true }) || isWrapped) return;
    const value = function (this: unknown, ...args: unknown[]): unknown {
      const result = disable.apply(this, args);
      Reflect.get(handle, LISTENER)(id, args[0]);
      return result;
    };
    Reflect.defineProperty(handle, "disable", { value, configurable: true, writable: true });
  });
}
