import type { JsonObject } from "../util/json.ts";
import { isObject, itemsIn, objectIn, stringsIn } from "../util/json.ts";
import { oneLine } from "../util/text.ts";
import { LIMITS } from "./limits.ts";

/** Nested objects are spelled out as deep as fits in this. A tool's own parameters always are. */
const ROOM = 500;
const DEPTHS = [3, 2, 1];
const MOST_VALUES = 60;
/** References can make a small schema unfold without end. */
const MOST_NODES = 2_000;

/** A tool's parameters as a TypeScript type: `{path: string, mode?: "a"|"b"}`. */
export function signatureOf(schema: unknown): string {
  let signature = "";
  for (const depth of DEPTHS) {
    signature = new Speller(schema).spell(schema, depth, []);
    if (signature.length <= ROOM) break;
  }
  return oneLine(["any", "object"].includes(signature) ? "{}" : signature);
}

class Speller {
  readonly #root: unknown;
  #nodes = 0;

  constructor(root: unknown) {
    this.#root = root;
  }

  /** `path` holds the schemas around this one, which a reference may lead back to. */
  spell(schema: unknown, depth: number, path: readonly unknown[]): string {
    if (!isObject(schema) || this.#nodes++ > MOST_NODES || path.length > LIMITS.schemaDepth) return "any";
    if (path.includes(schema)) return "object";
    const inner = (part: unknown, within = depth): string => this.spell(part, within, [...path, schema]);
    const values = "const" in schema ? [schema.const] : itemsIn(schema.enum);
    if (values.length > 0) return literals(values);
    const parts = [
      ownType(schema, depth, inner),
      typeof schema.$ref === "string" ? inner(this.#target(schema.$ref)) : "any",
      ...itemsIn(schema.allOf).map((part) => inner(part)),
      union(itemsIn(schema.anyOf ?? schema.oneOf).map((part) => inner(part))),
    ];
    const known = [...new Set(parts)].filter((part) => part !== "any");
    const telling = known.length > 1 ? known.filter((part) => !/^\w+$/.test(part)) : known;
    return (telling.length > 1 ? telling.map(enclosed).join("&") : (telling[0] ?? known[0])) ?? "any";
  }

  #target(pointer: string): unknown {
    const [start, ...keys] = pointer.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    return start === "#" ? keys.reduce((at, key) => Object(at)[key], this.#root) : undefined;
  }
}

function ownType(schema: JsonObject, depth: number, inner: (part: unknown, depth?: number) => string): string {
  const fields = Object.entries(objectIn(schema.properties));
  const implied = fields.length > 0 ? "object" : schema.items ? "array" : "any";
  const required = new Set(itemsIn(schema.required));
  const spellType = (type: string): string => {
    const tuple = itemsIn(schema.prefixItems ?? schema.items);
    if (type === "array" && tuple.length > 0) return `[${tuple.map((item) => inner(item)).join(", ")}]`;
    if (type === "array") return `${enclosed(inner(schema.items))}[]`;
    if (type !== "object" || fields.length === 0 || depth === 0) return type;
    return `{${fields.map(([key, field]) => `${key}${required.has(key) ? "" : "?"}: ${inner(field, depth - 1)}`).join(", ")}}`;
  };
  return union(stringsIn([schema.type ?? implied].flat()).map(spellType));
}

function literals(values: readonly unknown[]): string {
  const shown = values.slice(0, MOST_VALUES).map((value) => JSON.stringify(value));
  return [...shown, ...(values.length > MOST_VALUES ? ["…"] : [])].join("|");
}

function union(types: readonly string[]): string {
  return types.length === 0 || types.includes("any") ? "any" : [...new Set(types)].join("|");
}

/** A union needs brackets before `[]` and beside `&`. */
function enclosed(type: string): string {
  return /[|&]/.test(type.replace(/^\{(?:(?!\}[|&]\{).)*\}$/, "")) ? `(${type})` : type;
}
