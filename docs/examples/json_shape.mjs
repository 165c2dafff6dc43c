import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";

const MOST_PATHS = 200;

function outline(value, path, depth, found) {
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  const { types, count } = found.get(path) ?? { types: new Set(), count: 0 };
  found.set(path, { types: types.add(type), count: count + 1 });
  if (depth > 0 && (type === "array" || type === "object")) {
    for (const [key, child] of Object.entries(value)) {
      outline(child, type === "array" ? `${path}[]` : `${path}.${key}`, depth - 1, found);
    }
  }
  return found;
}

try {
  const { path, depth = 3 } = await json(process.stdin);
  const found = outline(JSON.parse(new TextDecoder().decode(readFileSync(path))), "$", depth, new Map());
  for (const [at, { types, count }] of [...found].slice(0, MOST_PATHS)) {
    console.log(`${at} ${[...types].join("|")} (${count})`);
  }
  if (found.size > MOST_PATHS) console.log(`${found.size - MOST_PATHS} more paths. Ask for a smaller depth.`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
