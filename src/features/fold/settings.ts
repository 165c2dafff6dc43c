import { Type } from "typebox";
import type { Options } from "../../config/setting.ts";
import { setting } from "../../config/setting.ts";
import { CHARS_PER_TOKEN } from "../../cost/estimate.ts";
import { SCOPES } from "../../policy/pins.ts";
import { ruleMatches } from "../../policy/tool-rules.ts";

const RECENT_CHARS = 50_000;

export const FOLD = setting("fold", Type.Boolean(), { isGlobal: true });
export const FOLDING = setting(
  "folding",
  Type.Partial(
    Type.Object({
      recentChars: Type.Integer({ minimum: 0 }),
      exempt: Type.Array(Type.String(), { description: "a list of tool names or patterns" }),
    }),
    { additionalProperties: false },
  ),
);

export interface Terms {
  /** So much of the conversation's end stays whole. */
  readonly recentChars: number;
  readonly isExempt: (tool: string) => boolean;
}

/** By default the recent part takes at most a fifth of the window. */
export function termsOf(options: Options, contextWindow = 0): Terms {
  const [global, project] = SCOPES.map((scope) => FOLDING.read(options, scope).value);
  const fifth = contextWindow > 0 ? Math.floor((contextWindow * CHARS_PER_TOKEN) / 5) : Infinity;
  const exempt = [...(global?.exempt ?? []), ...(project?.exempt ?? [])].map((pattern) => pattern.trim());
  return {
    recentChars: project?.recentChars ?? global?.recentChars ?? Math.min(RECENT_CHARS, fifth),
    isExempt: (tool) => exempt.some((pattern) => ruleMatches(pattern, tool)),
  };
}
