import { Type } from "typebox";
import { type Ignored, type Options, setting } from "../../config/setting.ts";
import { SCOPES } from "../../policy/pins.ts";
import { ruleMatches } from "../../policy/tool-rules.ts";
import { objectIn, stringsIn } from "../../util/json.ts";
import { matchesPattern } from "../../util/pattern.ts";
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
  readonly isKept: (path: string) => boolean;
}

export function termsOf(options: Options): Terms {
  const [global, project] = SCOPES.map((scope) => FOLDING.read(options, scope).value);
  const exempt = [...(global?.exempt ?? []), ...(project?.exempt ?? [])].map((pattern) => pattern.trim());
  const keep = [...(global?.keep ?? []), ...(project?.keep ?? [])].flatMap(patternsOf);
  return {
    recentChars: project?.recentChars ?? global?.recentChars,
    isExempt: (tool) => exempt.some((pattern) => ruleMatches(pattern, tool)),
    isKept: (path) => keep.some((pattern) => matchesPattern(pattern, `/${tidy(path)}`)),
  };
}

/** The model may give a path from anywhere, so a glob matches its end, and a folder covers all that is in it. */
function patternsOf(glob: string): string[] {
  const end = tidy(glob)
    .replace(/^~?\/|\/$/g, "")
    .replaceAll("**/", "*");
  return end === "" ? [] : [`*/${end}`, `*/${end}/*`];
}

function tidy(path: string): string {
  return path.trim().replaceAll("\\", "/").replace(/^\.\//, "").toLowerCase();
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
