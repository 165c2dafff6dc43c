import type { ToolsetSpec } from "../../policy/catalog.ts";
import { KEY_PREFIX } from "../../policy/toolset.ts";
import { type JsonObject, objectIn, stringsIn } from "../../util/json.ts";

/** The toolsets that extensions declared. Other people's code fills the registry, so no field is trusted. */
export function readRegistry(): ToolsetSpec[] {
  const specs: (ToolsetSpec | undefined)[] = [];
  forEachEntry(({ spec }) => specs.push(specOf(objectIn(spec))));
  return specs.filter((spec) => spec !== undefined);
}

/** Every value that `readRegistry` goes by, as one flat list: far cheaper to gather and to compare. */
export function registryValues(): unknown[] {
  const values: unknown[] = [];
  forEachEntry((entry) => {
    const spec = objectIn(entry.spec);
    values.push(
      entry.toolset,
      spec.id,
      spec.persistKey,
      spec.label,
      spec.description,
      spec.defaultEnabled,
      spec.emitMemberEvents,
    );
    for (const list of [spec.names, spec.requires]) {
      if (list instanceof Set || Array.isArray(list)) for (const name of list) values.push(name);
      values.push(null);
    }
  });
  return values;
}

export function forEachEntry(visit: (entry: JsonObject) => void): void {
  const registry: unknown = Reflect.get(globalThis, "__piToolMaskingRegistry");
  for (const entry of registry instanceof Map ? registry.values() : []) {
    try {
      visit(objectIn(entry));
    } catch {
      // Such as a getter that uses the context of a session that has ended.
    }
  }
}

function specOf(spec: JsonObject): ToolsetSpec | undefined {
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
