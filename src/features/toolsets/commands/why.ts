import { toolsetParameter } from "../../../commands/parameters.ts";
import { readExcludeList } from "../../../pi/workarounds/tool-flags.ts";
import { findToolsets, unknownTool } from "../../../policy/names.ts";
import { skillMatcher, unknownSkill } from "../../../policy/plans/skill-rule.ts";
import { toolsMatching } from "../../../policy/plans/tool-rule.ts";
import { SKILL_PREFIX, skillNamedBy } from "../../../policy/skills.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { isPattern } from "../../../util/pattern.ts";
import { Refusal } from "../../../util/refusal.ts";
import { listed, quoted } from "../../../util/text.ts";
import { type Command, JSON_FLAG, lazyView, type Needs, type Parameter } from "../../feature.ts";
import { type Explanation, explainExcluded, explainSkill, explainTool, explainToolset } from "../explanation.ts";

const whyView = lazyView(() => import("../../../../components/toolsets/why/why.tsx"), "Why");

export function whyCommands(session: Needs<"store" | "refresh" | "awaitServers" | "lastRequest">): Command[] {
  const subject: Parameter = {
    label: "<tool|skill|+toolset>",
    read: (word) => word,
    suggest: (typed) => [
      ...(toolsetParameter(session).suggest?.(typed) ?? []),
      ...Array.from(session.store.getState().catalog.tools.keys(), (value) => ({ value })),
      ...session.store.getState().skills.map(({ name }) => ({ value: SKILL_PREFIX + name })),
    ],
  };
  return [
    {
      syntax: ["why", subject],
      flags: [JSON_FLAG],
      summary: "Name the rule that decides, and how to change it",
      brief: "Say why it is on or off",
      run: async ({ ctx, reply, arg, has }) => {
        await session.awaitServers(ctx);
        const found = explain(session.store.getState(), arg(subject), session.lastRequest(ctx));
        const { state, name } = found;
        const isListed = state === "excluded" && readExcludeList()(name);
        const explanation = isListed ? { ...found, command: `pi --exclude-tools <your list without ${name}>` } : found;
        await (has(JSON_FLAG) ? reply.json(explanation) : reply.print(whyView, { explanation }));
      },
    },
  ];
}

function explain(snapshot: Snapshot, word: string, sent: ReadonlySet<string> | undefined): Explanation {
  const { catalog } = snapshot;
  if (word.startsWith("+")) {
    const toolsets = findToolsets(catalog, word);
    if (toolsets.length === 1) return explainToolset(snapshot, toolsets[0], sent);
    throw new Refusal(
      `${quoted(word)} stands for several toolsets. Ask about one of: ${listed(toolsets.map(({ id }) => `+${id}`))}`,
    );
  }
  const tool = catalog.tools.get(word) ?? (isPattern(word) ? undefined : toolsMatching(catalog, word)[0]);
  if (tool) return explainTool(snapshot, tool, sent);
  const skillName = skillNamedBy(word);
  const [skill] = isPattern(word) ? [] : skillMatcher(snapshot)(skillName ?? word);
  if (skill) return explainSkill(snapshot, skill);
  if (skillName !== undefined) throw new Refusal(unknownSkill(snapshot, skillName));
  if (snapshot.isExcluded(word)) return explainExcluded(snapshot, word, sent);
  throw new Refusal(`${unknownTool(catalog, word)} A toolset is written with a plus: +${word}`);
}
