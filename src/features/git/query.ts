// What the model may ask of git.
import { type Static, Type } from "typebox";
import { objectIn } from "../../util/json.ts";
import { Refusal } from "../../util/refusal.ts";
import { quoted } from "../../util/text.ts";

export const DEFAULT_COMMITS = 20;

const COMMANDS = ["status", "diff", "log", "show", "blame"] as const;
/** Git reads a count as a 32-bit number. */
const MOST_COUNTED = 1_000_000_000;

export const PARAMETERS = Type.Object({
  // A union would be sent as `anyOf`, which is longer and which Google's API refuses.
  command: Type.Unsafe<(typeof COMMANDS)[number]>({ type: "string", enum: COMMANDS }),
  revision: Type.Optional(Type.String({ description: "As HEAD~2 or main...HEAD; for show also HEAD:path" })),
  paths: Type.Optional(Type.Array(Type.String(), { description: "Files or folders, no globs" })),
  staged: Type.Optional(Type.Boolean({ description: "diff what is staged" })),
  summary: Type.Optional(Type.Boolean({ description: "Only lines added and removed, by file" })),
  count: Type.Optional(Type.Integer({ description: `Commits to log (${DEFAULT_COMMITS}), or lines to blame` })),
  line: Type.Optional(Type.Integer({ description: "First line to blame" })),
  offset: Type.Optional(Type.Integer({ description: "Given at the end of a page" })),
});

export type Query = Static<typeof PARAMETERS>;

/** Some models fill every parameter, with a blank where they mean none. Pi checks the types afterwards. */
export function queryIn(raw: unknown): Query {
  const given = Object.fromEntries(Object.entries(objectIn(raw)).filter(([, value]) => value));
  const names = Object.keys(PARAMETERS.properties);
  // To pass over a flag or a misspelt `paths` would answer another question than the one asked.
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new Refusal(`There is no parameter ${quoted(unknown)}, and no flag is passed. Use: ${names.join(", ")}.`);
  if (!COMMANDS.some((command) => command === given.command))
    throw new Refusal(`command must be one of: ${COMMANDS.join(", ")}. It takes no flags or other words.`);
  for (const name of ["count", "line", "offset"]) {
    if (Number(given[name]) < 0 || Number(given[name]) > MOST_COUNTED)
      throw new Refusal(`${name} must be from 1 to ${MOST_COUNTED}, or left out.`);
  }
  if (typeof given.paths === "string") given.paths = [given.paths];
  return given as Query;
}
