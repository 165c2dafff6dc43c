import { existsSync, globSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { ToolSource } from "../../policy/tool.ts";
import { stringsIn } from "../../util/json.ts";

const FRAME = /^\s+at (?:.*? \((.+):\d+:\d+\)|(?:async )?(.+):\d+:\d+)$/gm;

/**
 * Tells whether a tool's own extension is on the current stack. Pi does not say who changed the active set,
 * yet an owner putting its tool to sleep and a plan mode taking it away call for opposite answers.
 */
export function isCalledBy(stack = currentStack()): (source: ToolSource) => boolean {
  const answers = new Map<string, boolean>();
  let files: string[] | undefined;
  return (source) => {
    // Built-in and inline extensions have no file.
    if (!isAbsolute(source.path)) return false;
    files ??= filesOn(stack);
    const answer = answers.get(source.path) ?? hasOwner(files, source);
    answers.set(source.path, answer);
    return answer;
  };
}

function currentStack(): string {
  const depth = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  const { stack = "" } = new Error();
  Error.stackTraceLimit = depth;
  return stack;
}

/** The innermost first. A file that Node loaded itself is named by its URL. */
function filesOn(stack: string): string[] {
  const places = new Set(stack.matchAll(FRAME).map(([, named, bare = ""]) => named ?? bare));
  const paths = [...places].map((place) => (place.startsWith("file:") ? fileURLToPath(place) : place));
  return paths.filter((path) => isAbsolute(path)).map(real);
}

function hasOwner(files: readonly string[], { path, origin, baseDir }: ToolSource): boolean {
  const entry = real(path);
  if (files.includes(entry)) return true;
  const root = real(origin === "package" && baseDir ? baseDir : folderOf(path));
  const inside = files.filter((file) => holds(root, file));
  if (inside.length === 0) return false;

  // A package's extensions share its other files, so the innermost file that is one's alone decides.
  const entries = [entry, ...extensionsOf(root).filter((other) => other !== entry)];
  const homes = entries.map((one) =>
    entries.some((other) => other !== one && holds(folderOf(one), other)) ? one : folderOf(one),
  );
  const caller = inside.map((file) => homes.findIndex((home) => holds(home, file))).find((index) => index >= 0);
  return caller === undefined || caller === 0;
}

/** The files that Pi loads from a package, which no API lists. */
function extensionsOf(root: string): string[] {
  const within = (path: string): string[] => {
    if (!statSync(path).isDirectory()) return [path];
    const index = globSync("index.{ts,js}", { cwd: path });
    const found = index.length > 0 ? index : globSync(["*.{ts,js}", "*/index.{ts,js}"], { cwd: path });
    return found.map((file) => join(path, file));
  };
  try {
    const manifest = join(root, "package.json");
    const listed = existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")).pi?.extensions : undefined;
    const paths = globSync(stringsIn(listed ?? ["extensions"]), { cwd: root });
    return paths.flatMap((path) => within(resolve(root, path))).map(real);
  } catch {
    return [];
  }
}

/** An `index` file stands for its folder. */
function folderOf(entry: string): string {
  return basename(entry).startsWith("index.") ? dirname(entry) : entry;
}

function holds(home: string, file: string): boolean {
  const way = relative(home, file);
  return !way.startsWith("..") && !isAbsolute(way);
}

function real(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}
