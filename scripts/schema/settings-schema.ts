import { Type } from "typebox";
import { PROTOCOL } from "../../src/config/ignored.ts";
import { PROFILES, RESERVED_NAMES } from "../../src/config/profiles.ts";
import type { DeclaredSetting } from "../../src/config/setting.ts";
import { PROFILE } from "../../src/policy/entries.ts";
import { OWN_PINS, PINS } from "../../src/policy/pins.ts";
import type { Shape } from "../../src/util/shape.ts";
import { SAMPLE_FEATURES } from "../../stories/sample-features.ts";
import { MEANINGS } from "./meanings.ts";

/** The JSON Schema of Pi's settings.json, as far as it is ours. Throws unless `MEANINGS` has exactly its keys. */
export function settingsSchema(
  declared: readonly DeclaredSetting[] = SAMPLE_FEATURES.flatMap(({ settings = [] }) => settings),
): object {
  const own = {
    ...OWN_PINS.properties,
    ...Object.fromEntries(declared.map(({ key, schema }) => [key, schema])),
    // The setting takes any value, so that one wrong profile does not cost the others.
    [PROFILES.key]: Type.Record(Type.String(), PROFILE, { propertyNames: { not: { enum: RESERVED_NAMES } } }),
  };
  const tbox = Type.Partial(Type.Object(own), { additionalProperties: false });
  const paths: string[] = [];
  const root = described(Type.Partial(Type.Object({ ...PINS.properties, tbox, ...PROTOCOL.properties })), [], paths);
  const unmatched = new Set(paths).symmetricDifference(new Set(Object.keys(MEANINGS)));
  if (unmatched.size > 0) throw new Error(`Add to scripts/schema/meanings.ts, or remove: ${[...unmatched].join(", ")}`);
  return { $schema: "http://json-schema.org/draft-07/schema#", title: "Pi's settings for pi-tbox-ink", ...root };
}

/** Swaps each description for the key's meaning, and adds the path of each key to `paths`. */
function described(shape: Shape, path: readonly string[], paths: string[]): Shape {
  const { description, items, properties, patternProperties, ...rest } = shape;
  const inside = (shapes: Shape["properties"], step?: string): Shape["properties"] =>
    shapes &&
    Object.fromEntries(
      Object.entries(shapes).map(([key, inner]) => [key, described(inner, [...path, step ?? key], paths)]),
    );
  paths.push(...Object.keys(properties ?? {}).map((key) => [...path, key].join(".")));
  return {
    description: MEANINGS[path.join(".")],
    ...rest,
    items: items && described(items, [...path, "*"], paths),
    properties: inside(properties),
    patternProperties: inside(patternProperties, "*"),
  };
}
