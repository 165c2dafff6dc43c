import { LIMITS } from "../policy/limits.ts";
import { isObject, type JsonObject } from "../util/json.ts";

/** The root of a schema or one of its definitions, less the definitions inside it. */
export interface Region {
  readonly parent: Region | undefined;
  readonly objects: JsonObject[];
  /** Where its references lead, as pointers. */
  readonly references: string[];
  /** Its `$defs` and `definitions` keywords. */
  readonly definitionMaps: { readonly path: readonly string[]; readonly definitions: ReadonlyMap<string, Region> }[];
}

export interface Survey {
  readonly root: Region;
  /** The region of every subschema, by its pointer. */
  readonly regions: ReadonlyMap<string, Region>;
}

const DEFINITION_MAPS = new Set(["$defs", "definitions"]);
const SCHEMA_MAPS = new Set(["properties", "patternProperties", "dependentSchemas", "dependencies"]);
const SCHEMAS = new Set([
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contentSchema"],
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
]);
const DATA = new Set("const enum default examples example required title description pattern".split(" "));
const REFERENCES = new Set(["$ref", "$dynamicRef", "$recursiveRef"]);

/** Maps a schema's references. Undefined unless each is a pointer to a subschema, with no base but the root. */
export function surveySchema(schema: JsonObject): Survey | undefined {
  const regions = new Map<string, Region>();
  const references: string[] = [];

  const refer = (region: Region, reference: unknown): boolean => {
    const pointer = pointerIn(reference);
    if (pointer === undefined) return false;
    region.references.push(pointer);
    references.push(pointer);
    return true;
  };

  // A keyword that we do not know may point too, as OpenAPI's `discriminator` does.
  const visitUnknown = (value: unknown, region: Region, depth: number): boolean => {
    if (typeof value === "string") return !value.startsWith("#/") || refer(region, value);
    if (typeof value !== "object" || value === null) return true;
    return (
      depth <= LIMITS.schemaDepth &&
      Object.entries(value).every(([key, inner]) =>
        REFERENCES.has(key) ? refer(region, inner) : visitUnknown(inner, region, depth + 1),
      )
    );
  };

  const visit = (node: unknown, region: Region, path: readonly string[], pointer: string): boolean => {
    if (typeof node !== "boolean" && !isObject(node)) return visitUnknown(node, region, path.length);
    regions.set(pointer, region);
    if (typeof node === "boolean") return true;
    const startsResource = path.length > 0 && ("$id" in node || "id" in node || "$schema" in node);
    if (startsResource || path.length > LIMITS.schemaDepth) return false;
    region.objects.push(node);

    const descend = (inner: unknown, within: Region, ...steps: string[]): boolean =>
      visit(inner, within, [...path, ...steps], pointer + steps.map(pointerStep).join(""));
    return Object.entries(node).every(([keyword, value]) => {
      if (REFERENCES.has(keyword)) return keyword === "$ref" && refer(region, value);
      if (SCHEMAS.has(keyword)) {
        if (!Array.isArray(value)) return descend(value, region, keyword);
        return value.every((inner, index) => descend(inner, region, keyword, String(index)));
      }
      if (SCHEMA_MAPS.has(keyword) && isObject(value)) {
        return Object.entries(value).every(([name, inner]) => descend(inner, region, keyword, name));
      }
      if (DEFINITION_MAPS.has(keyword) && isObject(value)) {
        const definitions = new Map(Object.keys(value).map((name) => [name, newRegion(region)]));
        region.definitionMaps.push({ path: [...path, keyword], definitions });
        return definitions.entries().every(([name, within]) => descend(value[name], within, keyword, name));
      }
      return DATA.has(keyword) || visitUnknown(value, region, path.length);
    });
  };

  const root = newRegion(undefined);
  const isCertain = visit(schema, root, [], "") && references.every((pointer) => regions.has(pointer));
  return isCertain ? { root, regions } : undefined;
}

function newRegion(parent: Region | undefined): Region {
  return { parent, objects: [], references: [], definitionMaps: [] };
}

function pointerStep(key: string): string {
  return `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/** Validators disagree on whether `%2F` separates steps, and on whether `#/` is the root. */
function pointerIn(reference: unknown): string | undefined {
  if (typeof reference !== "string" || !/^#(\/.|$)/.test(reference) || /%2f/i.test(reference)) return undefined;
  try {
    return decodeURIComponent(reference.slice(1));
  } catch {
    return undefined;
  }
}
