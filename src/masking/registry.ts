import type { ToolsetSpec } from "../core/catalog.ts";
import { objectIn, stringsIn } from "../core/json.ts";
import { KEY_PREFIX } from "../core/toolset.ts";

/** The toolsets that extensions declared. Other people's code fills the registry, so no field is trusted. */
export function readRegistry(): ToolsetSpec[] {
  const registry: unknown = Reflect.get(globalThis, "__piToolMaskingRegistry");
  if (!(registry instanceof Map)) return [];
  return [...registry.values()].flatMap((entry) => {
    try {
      return specOf(entry) ?? [];
    } catch {
      // Such as a getter that uses the context of a session that has ended.
      return [];
    }
  });
}

function specOf(entry: unknown): ToolsetSpec | undefined {
  const spec = objectIn(objectIn(entry).spec);
  if (typeof spec.id !== "string" || spec.id.trim() === "") return undefined;
  return {
    id: spec.id,
    persistKey: text(spec.persistKey) ?? KEY_PREFIX + spec.id,
    names: stringsIn(spec.names instanceof Set ? [...spec.names] : spec.names),
    label: text(spec.label),
    description: text(spec.description),
    defaultEnabled: spec.defaultEnabled !== false,
    requires: stringsIn(spec.requires),
    emitMemberEvents: spec.emitMemberEvents === true,
  };
}

function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
