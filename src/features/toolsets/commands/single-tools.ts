import { replyWithEffect } from "../../../commands/effect.ts";
import { toolState } from "../../../policy/drift.ts";
import { describeAdapterRoutes } from "../../../policy/mcp-adapter.ts";
import { planToolRules, toolsMatching } from "../../../policy/plans/tool-rule.ts";
import { BUILT_IN_NAMES, isBuiltIn } from "../../../policy/tool.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { labelled, listed } from "../../../util/text.ts";
import { type Command, type Parameter, SWITCH } from "../../feature.ts";
import type { Uses } from "../needs.ts";

export function singleToolCommands(session: Uses): Command[] {
  const patterns = { ...toolParameter(session, "<name|glob>"), takes: "many" } as const;
  return [
    {
      syntax: ["tool", patterns, SWITCH],
      summary: "Switch single tools, also ones that appear later",
      run: (invocation) => {
        const [typed, word] = [invocation.args(patterns), invocation.arg(SWITCH)];
        const plan = planToolRules(session.store.getState(), typed, word === "on");
        const receipt = session.commit(plan, { command: invocation.line });
        return replyWithEffect(invocation, receipt, describeRules(receipt.after, typed, word));
      },
    },
  ];
}

function describeRules(snapshot: Snapshot, patterns: readonly string[], word: "on" | "off"): string[] {
  const { catalog } = snapshot;
  const matches = patterns.map((pattern) => ({ pattern, tools: toolsMatching(catalog, pattern) }));
  const matched = Object.groupBy(new Set(matches.flatMap(({ tools }) => tools.map(({ name }) => name))), (name) => {
    const tool = catalog.tools.get(name);
    const state = toolState(snapshot, name);
    const isNamed = patterns.some((pattern) => pattern.toLowerCase() === name);
    const isSpared = word === "off" && BUILT_IN_NAMES.has(name) && state !== "off";
    if (isSpared || (tool && isBuiltIn(tool) && !isNamed)) return "builtIn";
    return word === "off" || state === "active" || state === "borrowed" || state === "scripts" ? "switched" : state;
  });
  const unmatched = matches.filter(({ tools }) => tools.length === 0).map(({ pattern }) => pattern);

  return [
    labelled(`Turned ${word}`, matched.switched),
    labelled("Still off, because their toolset is off", matched.off),
    labelled("Allowed, and on demand like their toolset", matched["on-demand"]),
    labelled("Allowed, but their own extension keeps them dormant", matched.dormant),
    labelled("Allowed, but another extension took them away (/tbox sync brings them back)", matched.missing),
    labelled("Allowed, but Pi's --tools or --exclude-tools leaves them out", matched.excluded),
    labelled("Built into Pi, and left as they are", matched.builtIn),
    unmatched.length > 0 ? `No tool matches ${listed(unmatched)} now. The rule covers any that appear later.` : "",
    word === "off" ? describeAdapterRoutes(snapshot, patterns) : "",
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
