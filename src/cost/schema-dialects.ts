import type { JsonObject } from "../util/json.ts";

const DIALECT = /^https?:\/\/json-schema\.org\/(?:draft-0([467])|draft\/(2019)-09|draft\/(2020)-12)\/schema#?$/;

/** Keywords that some draft since 7 lacks, or reads in its own way. `format` stopped asserting in 2019-09. */
const UNSETTLED = new Set([
  ...["additionalItems", "prefixItems", "unevaluatedItems", "unevaluatedProperties", "minContains", "maxContains"],
  ...["dependencies", "dependentRequired", "dependentSchemas"],
  ...["format", "contentEncoding", "contentMediaType", "contentSchema"],
  ...["$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "id"],
]);

/** The draft from which a keyword has meant what it means now. */
const SETTLED_IN = new Map([
  ...["const", "contains", "propertyNames", "exclusiveMinimum", "exclusiveMaximum", "$id"].map(
    (keyword) => [keyword, 6] as const,
  ),
  ...["if", "then", "else"].map((keyword) => [keyword, 7] as const),
]);

/** Up to draft 7, whatever stands beside a `$ref` is ignored. For these that makes no difference. */
const INERT = new Set([
  ...["$ref", "$schema", "$defs", "definitions", "$comment"],
  ...["title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly"],
]);

/** 4, 6, 7, 2019 or 2020. Undefined for a dialect whose keywords we do not know. */
export function draftOf(uri: unknown): number | undefined {
  const match = typeof uri === "string" ? DIALECT.exec(uri) : null;
  return match ? Number(match[1] ?? match[2] ?? match[3]) : undefined;
}

/** Whether a validator for draft 7 or later might read this one schema object otherwise than its own draft does. */
export function dependsOnDraft(schema: JsonObject, draft: number): boolean {
  const keywords = Object.keys(schema);
  return (
    keywords.some((keyword) => UNSETTLED.has(keyword) || draft < (SETTLED_IN.get(keyword) ?? 0)) ||
    ("$ref" in schema && !keywords.every((keyword) => INERT.has(keyword))) ||
    Array.isArray(schema.items) ||
    [schema.exclusiveMinimum, schema.exclusiveMaximum].some((bound) => typeof bound === "boolean") ||
    // In draft 4, 1.0 is no integer.
    (draft === 4 && [schema.type].flat().includes("integer"))
  );
}
