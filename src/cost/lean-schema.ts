import { isObject, type JsonObject } from "../util/json.ts";
import { dependsOnDraft, draftOf } from "./schema-dialects.ts";
import { type Region, type Survey, surveySchema } from "./schema-survey.ts";

/** The keys to take out of a schema, as a tree whose leaves are `null`. */
export type Cuts = Map<string, Cuts | null>;

/** A schema that accepts and rejects the same values, in fewer characters. */
export function leanSchema(schema: unknown): unknown {
  return withCuts(schema, planCuts(schema));
}

export function planCuts(schema: unknown): Cuts {
  const cuts: Cuts = new Map();
  if (!isObject(schema)) return cuts;
  const draft = draftOf(schema.$schema);
  const survey = draft === undefined && "$schema" in schema ? undefined : surveySchema(schema);
  if (!survey) return cuts;

  const used = usedRegions(survey);
  for (const { path, definitions } of [...used].flatMap(({ definitionMaps }) => definitionMaps)) {
    const unused = [...definitions].filter(([, region]) => !used.has(region));
    if (unused.length === definitions.size) addCut(cuts, path);
    else for (const [name] of unused) addCut(cuts, [...path, name]);
  }
  const objects = [...used].flatMap(({ objects }) => objects);
  if (draft !== undefined && !objects.some((object) => dependsOnDraft(object, draft))) addCut(cuts, ["$schema"]);
  return cuts;
}

/** Copies only what lies on the way to a cut, and keeps the order of keys. */
export function withCuts(value: unknown, cuts: Cuts | null | undefined): unknown {
  if (!cuts?.size || typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((inner, index) => withCuts(inner, cuts.get(String(index))));
  const kept: JsonObject = {};
  for (const key in value) {
    const deeper = cuts.get(key);
    if (deeper === null) continue;
    const inner = withCuts((value as JsonObject)[key], deeper);
    // Assigning this one key would set the prototype instead.
    if (key === "__proto__") Object.defineProperty(kept, key, { value: inner, enumerable: true });
    else kept[key] = inner;
  }
  return kept;
}

/** A definition that is used keeps the one around it, whose references must then resolve too. */
function usedRegions({ root, regions }: Survey): Set<Region> {
  const used = new Set([root]);
  for (const { parent = root, references } of used) {
    used.add(parent);
    for (const pointer of references) used.add(regions.get(pointer) ?? root);
  }
  return used;
}

function addCut(cuts: Cuts, [key, ...rest]: readonly string[]): void {
  if (key === undefined) return;
  const deeper = rest.length === 0 ? null : (cuts.get(key) ?? new Map());
  cuts.set(key, deeper);
  if (deeper) addCut(deeper, rest);
}

/** What a request makes of a tool's schema. */
export type SchemaForm = (schema: unknown) => unknown;

export const WHOLE_SCHEMA: SchemaForm = (schema) => schema;
