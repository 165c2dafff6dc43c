import type { Json } from "../support/model/request.ts";

const typeOf = (value: Json): string => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
const identityOf = (item: Json): Json => item?.id ?? item?.name ?? item?.tool;

/** Every field of `old` that `now` lacks or holds with another type. Values, order and additions are free. */
export function shapeBreaks(old: Json, now: Json, path = "$"): string[] {
  if (typeOf(old) !== typeOf(now)) {
    return [now === undefined ? `${path} is gone` : `${path} was ${typeOf(old)}, is ${typeOf(now)}`];
  }
  if (Array.isArray(old)) return [...new Set(old.flatMap((item) => elementBreaks(item, now, `${path}[]`)))];
  if (typeOf(old) !== "object") return [];
  return Object.keys(old).flatMap((key) => shapeBreaks(old[key], now[key], `${path}.${key}`));
}

/** An element is held against its namesake, so that a whole neighbour cannot cover for it, or else the closest. */
function elementBreaks(old: Json, items: Json[], path: string): string[] {
  const namesakes = items.filter((item) => identityOf(item) === identityOf(old));
  const attempts = (namesakes.length > 0 ? namesakes : items).map((item) => shapeBreaks(old, item, path));
  return attempts.sort((a, b) => a.length - b.length)[0] ?? [`${path} is gone`];
}

const PROSE = ["description", "title", "$schema"];

/** Every way in which a call that fitted the schema `old` may not fit `now`. An unknown keyword must stay as it is. */
export function schemaBreaks(old: Json, now: Json, path: string): string[] {
  if (now === undefined) return [`${path} is gone`];
  const keywords = Object.keys({ ...old, ...now }).filter((keyword) => !PROSE.includes(keyword));
  return keywords.flatMap((keyword) => {
    const [was, is] = [old[keyword], now[keyword]];
    if (keyword === "properties") {
      return Object.keys(was ?? {}).flatMap((name) => schemaBreaks(was[name], is?.[name], `${path}.${name}`));
    }
    if (keyword === "items" && was) return schemaBreaks(was, is, `${path}[]`);
    return isNoStricter(keyword, was, is) ? [] : [`${path} has another ${keyword}`];
  });
}

function isNoStricter(keyword: string, was: Json, is: Json): boolean {
  if (is === undefined) return keyword !== "default";
  if (keyword === "required") return is.every((name: string) => was?.includes(name));
  if (keyword === "enum") return was?.every((value: Json) => is.includes(value)) ?? false;
  if (keyword.startsWith("min")) return is <= was;
  if (keyword.startsWith("max")) return is >= was;
  return JSON.stringify(was) === JSON.stringify(is);
}

/** The value at a dotted path, taken from every element where the path crosses an array. */
export function valuesAt(value: Json, path: string): Json {
  const pick = (from: Json, key: string): Json =>
    Array.isArray(from) ? from.map((item) => pick(item, key)) : from?.[key];
  return path.split(".").reduce(pick, value);
}
