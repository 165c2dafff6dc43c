import { type Static, type TObject, type TSchema, Type } from "typebox";
import { Value } from "typebox/value";
import { isObject, type JsonObject, objectIn } from "./json.ts";
import { onceFor } from "./once-for.ts";

type Frozen<Value> = Value extends object ? { readonly [Key in keyof Value]: Frozen<Value[Key]> } : Value;
export type Shaped<Schema extends TSchema> = Frozen<Static<Schema>>;

export const NAMES = Type.Array(Type.String());

/** A value that its schema does not allow. `expected` completes "must be …", or lists the keys if this one is stray. */
export interface Misfit {
  readonly path: readonly string[];
  readonly value: unknown;
  readonly expected: string;
  readonly isStray?: boolean;
}

export interface Shape {
  readonly type?: string;
  readonly description?: string;
  readonly enum?: readonly unknown[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly items?: Shape;
  readonly properties?: Readonly<Record<string, Shape>>;
  readonly patternProperties?: Readonly<Record<string, Shape>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: unknown;
}

/** A schema that asks for more than this tells, such as a pattern, says it in its `description`. */
function expectedOf({ description, type, enum: values, minimum, maximum }: Shape): string {
  if (description) return description;
  if (values) return alternatives(values.map((value) => JSON.stringify(value)));
  const nouns = { boolean: "true or false", object: "an object", array: "an array", integer: "a whole number" };
  const [from, to] = [
    minimum === undefined ? "" : ` from ${minimum}`,
    maximum === undefined ? "" : ` up to ${maximum}`,
  ];
  return `${Reflect.get(nouns, type ?? "") ?? `a ${type}`}${from}${to}`;
}

function alternatives(words: readonly string[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} or ${words.at(-1)}` : words.join("");
}

/** Stored data may have any shape, and one wrong value must not cost the rest. This keeps what fits. */
export function fieldsOf<Of extends TObject>(schema: Of, value: unknown, misfits: Misfit[] = []): Partial<Shaped<Of>> {
  return fields(schema, objectIn(value), [], misfits) as Partial<Shaped<Of>>;
}

function fitting(shape: Shape, value: unknown, path: readonly string[], misfits: Misfit[]): unknown {
  const { items, required = [] } = shape;
  const misfit = (): undefined => void misfits.push({ path, value, expected: expectedOf(shape) });
  if (shape.type === "object") {
    const kept = isObject(value) ? fields(shape, value, path, misfits) : misfit();
    return kept && required.every((key) => key in kept) ? kept : undefined;
  }
  if (!items) return checkOf(shape)(value) ? value : misfit();
  if (!Array.isArray(value)) return misfit();
  if (items.type === "object")
    return value.flatMap((item, at) => fitting(items, item, [...path, `${at}`], misfits) ?? []);
  const kept = value.filter(checkOf(items));
  if (kept.length < value.length) misfit();
  return kept;
}

function fields(shape: Shape, value: JsonObject, path: readonly string[], misfits: Misfit[]): JsonObject {
  const [each] = Object.values(shape.patternProperties ?? {});
  const keys = Object.keys(shape.properties ?? value);
  const kept: JsonObject = {};
  for (const key of keys) {
    const inner = shape.properties?.[key] ?? each;
    const isDue = inner && (value[key] !== undefined || shape.required?.includes(key));
    const fitted = isDue ? fitting(inner, value[key], [...path, key], misfits) : undefined;
    if (fitted !== undefined && key !== "__proto__") kept[key] = fitted;
  }
  for (const key of shape.additionalProperties === false ? Object.keys(value) : []) {
    const expected = alternatives(keys);
    if (!keys.includes(key)) misfits.push({ path: [...path, key], value: value[key], expected, isStray: true });
  }
  return kept;
}

/** TypeBox takes microseconds for each value, and one entry can name thousands of tools. */
const checkOf = onceFor((shape: Shape): ((value: unknown) => boolean) => {
  const { type, enum: values } = shape;
  const isPlain = Object.keys(shape).length === 1;
  if (isPlain && (type === "string" || type === "boolean")) return (value) => typeof value === type;
  if (isPlain && values)
    return (value) => (typeof value === "string" ? values.includes(value) : Value.Check(shape, value));
  return (value) => Value.Check(shape, value);
});
