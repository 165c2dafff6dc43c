import { type Command, type Parameter, SWITCH } from "../../../commands/command.ts";
import { replyWithEffect } from "../../../commands/receipt.ts";
import type { Needs } from "../../../pi/session.ts";
import { toolState } from "../../../policy/drift.ts";
import { planToolRules, toolsMatching } from "../../../policy/plans/tool-rule.ts";
import { isBuiltIn } from "../../../policy/tool.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { listed } from "../../../util/text.ts";

type Uses = Needs<"store" | "refresh" | "commit">;

export function singleToolCommands(session: Uses): Command[] {
  const patterns = { ...toolParameter(session, "<name|glob>"), takes: "many" } as const;
  return [
    {
      syntax: ["tool", patterns, SWITCH],
      summary: "Switch single tools, also ones that appear later",
      run: (invocation) => {
        const [typed, word] = [invocation.args(patterns), invocation.arg(SWITCH)];
        const receipt = session.commit(planToolRules(session.store.getState(), typed, word === "on"), {
          command: invocation.line,
        });
        return replyWithEffect(session, invocation, receipt, describeRules(session.store.getState(), typed, word));
      },
    },
  ];
}

function describeRules(snapshot: Snapshot, patterns: readonly string[], word: "on" | "off"): string[] {
  const { catalog } = snapshot;
  const matches = patterns.map((pattern) => ({ pattern, tools: toolsMatching(catalog, pattern) }));
  const matched = Object.groupBy(new Set(matches.flatMap(({ tools }) => tools)), (tool) => {
    if (isBuiltIn(tool)) return "builtIn";
    const state = toolState(snapshot, tool.name);
    return word === "off" || state === "active" || state === "borrowed" || state === "scripts" ? "switched" : state;
  });
  const unmatched = matches.filter(({ tools }) => tools.length === 0).map(({ pattern }) => pattern);
  const sentence = (lead: string, tools: readonly { name: string }[] | undefined): string =>
    tools ? `${lead}: ${listed(tools.map(({ name }) => name))}` : "";
  return [
    sentence(`Turned ${word}`, matched.switched),
    sentence("Still off, because their toolset is off", matched.off),
    sentence("Allowed, and on demand like their toolset", matched["on-demand"]),
    sentence("Allowed, but their own extension keeps them dormant", matched.dormant),
    sentence("Allowed, but another extension took them away (/tbox sync brings them back)", matched.missing),
    sentence("Allowed, but Pi's --tools or --exclude-tools leaves them out", matched.excluded),
    sentence("Built into Pi, and left as they are", matched.builtIn),
    unmatched.length > 0 ? `No tool matches ${listed(unmatched)} now. The rule covers any that appear later.` : "",
  ];
}

function toolParameter(session: Uses, label: string): Parameter {
  return {
    label,
    read: (word) => (word.startsWith("+") ? undefined : word),
    suggest: () => {
      const { tools, ownerOf } = session.refresh().catalog;
      const togglable = [...tools.values()].filter((tool) => !isBuiltIn(tool));
      return togglable.map(({ name }) => ({ value: name, description: ownerOf.get(name)?.id }));
    },
  };
}
