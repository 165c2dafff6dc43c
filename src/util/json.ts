export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Stored data may have any shape: these read what fits and pass over the rest. */
export function objectIn(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function stringIn(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function itemsIn(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function stringsIn(value: unknown): string[] {
  return itemsIn(value).filter((item) => typeof item === "string");
}
