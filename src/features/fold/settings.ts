import { homedir } from "node:os";
import { posix } from "node:path";
import { Type } from "typebox";
import { type Ignored, type Options, setting } from "../../config/setting.ts";
import { SCOPES } from "../../policy/pins.ts";
import { ruleMatches } from "../../policy/tool-rules.ts";
import { objectIn, stringsIn } from "../../util/json.ts";
import { quoted } from "../../util/text.ts";

export const FOLD = setting("fold", Type.Boolean(), { isGlobal: true, holdsStill: true });
export const FOLDING = setting(
  "folding",
  Type.Partial(
    Type.Object({
      recentChars: Type.Integer({ minimum: 0 }),
      exempt: Type.Array(Type.String(), { description: "a list of tool names or patterns" }),
      keep: Type.Array(Type.String(), { description: "a list of paths or globs" }),
    }),
    { additionalProperties: false },
  ),
  { overruled: pathsAmongTools },
);

/** What the user wants to stay whole. */
export interface Terms {
  /** So much of the conversation's end, in place of the defaults. */
  readonly recentChars: number | undefined;
  readonly isExempt: (tool: string) => boolean;
  /** Undefined if no path is. */
  readonly isKept: ((path: string) => boolean) | undefined;
}

export function termsOf(options: Options, cwd = "/"): Terms {
  const [global, project] = SCOPES.map((scope) => FOLDING.read(options, scope).value);
  const exempt = [...(global?.exempt ?? []), ...(project?.exempt ?? [])].map((pattern) => pattern.trim());
  const keep = [...(global?.keep ?? []), ...(project?.keep ?? [])];
  const known = new Map<string, boolean>();
  const isKept = (path: string): boolean => {
    const isCovered =
      known.get(path) ?? keep.some((glob) => covers(tidy(glob), posix.resolve("/", tidy(cwd), tidy(path))));
    known.set(path, isCovered);
    return isCovered;
  };
  return {
    recentChars: project?.recentChars ?? global?.recentChars,
    isExempt: (tool) => exempt.some((pattern) => ruleMatches(pattern, tool)),
    isKept: keep.length > 0 ? isKept : undefined,
  };
}

/** A glob matches a whole path or its end, and a folder covers all that is in it. */
function covers(glob: string, path: string): boolean {
  const parts = path.split("/");
  const ends = parts.map((_part, at) => parts.slice(at).join("/"));
  const file = glob.replace(/\/$/, "");
  return (
    file !== "" &&
    ends.some((end) => end === file || posix.matchesGlob(end, file) || posix.matchesGlob(end, `${file}/**`))
  );
}

function tidy(path: string): string {
  return path
    .trim()
    .replace(/^~(?=[\\/])/, homedir)
    .replaceAll("\\", "/")
    .replace(/^\.\//, "")
    .replace(/^[a-z]:/i, "")
    .toLowerCase();
}

/** No tool's name has a slash, or ends as a file's does. */
function pathsAmongTools(options: Options): Ignored[] {
  return SCOPES.flatMap((scope) => {
    const paths = stringsIn(objectIn(options[scope].folding).exempt).filter((name) => /[\\/]|\.\w+\s*$/.test(name));
    const path = ["tbox", "folding", "exempt"];
    return paths.map((name) => ({
      scope,
      path,
      why: `takes tools, and ${quoted(name)} is a path. Move it to tbox.folding.keep.`,
    }));
  });
}
