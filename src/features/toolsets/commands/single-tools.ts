import type { Flag } from "../../../commands/command.ts";
import { replyWithEffect } from "../../../commands/effect.ts";
import { STATE } from "../../../commands/parameters.ts";
import { adapterServers, SERVER_PREFIX, serverNamedBy } from "../../../policy/adapter-servers.ts";
import { toolboxAbsence } from "../../../policy/catalog.ts";
import { toolState } from "../../../policy/drift.ts";
import { describeAdapterRoutes } from "../../../policy/mcp-adapter.ts";
import { planToolRules, toolsMatching } from "../../../policy/plans/tool-rule.ts";
import { BUILT_IN_NAMES, isBuiltIn } from "../../../policy/tool.ts";
import type { ToolsetState } from "../../../policy/toolset.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { Refusal } from "../../../util/refusal.ts";
import { labelled, listed } from "../../../util/text.ts";
import type { Command, Needs, Parameter } from "../../feature.ts";

type Uses = Needs<"store" | "refresh" | "commit">;

const ALWAYS: Flag = { name: "always", summary: "With on: declare them, though their toolset is on demand" };

export function singleToolCommands(session: Uses): Command[] {
  const patterns = { ...toolParameter(session, "<name|glob>"), takes: "many" } as const;
  return [
    {
      syntax: ["tool", patterns, STATE],
      flags: [ALWAYS],
      summary: "Switch single tools, also ones that appear later",
      brief: "Switch single tools",
      run: (invocation) => {
        const [typed, word] = [invocation.args(patterns), invocation.arg(STATE)];
        if (invocation.has(ALWAYS) && word !== "on")
          throw new Refusal("--always goes with on, and declares the tools.");
        const plan = planToolRules(session.store.getState(), typed, invocation.has(ALWAYS) ? "always" : word);
        const receipt = session.commit(plan, { command: invocation.line });
        return replyWithEffect(invocation, receipt, describeRules(receipt.after, typed, word));
      },
    },
  ];
}

function describeRules(snapshot: Snapshot, patterns: readonly string[], word: ToolsetState): string[] {
  const { catalog } = snapshot;
  const matches = patterns.map((pattern) => ({ pattern, tools: toolsMatching(catalog, pattern) }));
  const matched = Object.groupBy(new Set(matches.flatMap(({ tools }) => tools.map(({ name }) => name))), (name) => {
    const tool = catalog.tools.get(name);
    const state = toolState(snapshot, name);
    const isNamed = patterns.some((pattern) => pattern.toLowerCase() === name);
    if (tool && !isNamed && (isBuiltIn(tool) || (word !== "on" && BUILT_IN_NAMES.has(name) && state === "active")))
      return "builtIn";
    if (word === "off") return "switched";
    if (snapshot.barred.has(name)) return "barred";
    if (word === "auto") return snapshot.onDemand.has(name) || state === "scripts" ? "switched" : state;
    return state === "active" || state === "borrowed" || state === "scripts" ? "switched" : state;
  });
  const servers = patterns.filter((pattern) => serverNamedBy(pattern) !== undefined);
  const unmatched = matches
    .filter(({ pattern, tools }) => tools.length === 0 && !servers.includes(pattern))
    .map(({ pattern }) => pattern);

  return [
    labelled(word === "auto" ? "Now on demand" : `Turned ${word}`, [...servers, ...(matched.switched ?? [])]),
    word === "auto" && matched.active
      ? (toolboxAbsence(catalog) ?? labelled("Still declared, as tool_search has loaded them", matched.active))
      : "",
    labelled("Still off, as the profile is read-only and only a tool's exact name overrules that", matched.barred),
    labelled("Still off, because their toolset is off", matched.off),
    labelled("Allowed, and on demand like their toolset (--always declares them)", matched["on-demand"]),
    labelled("Allowed, but their own extension keeps them dormant", matched.dormant),
    labelled("Allowed, but another extension took them away (/tbox sync brings them back)", matched.missing),
    labelled("Allowed, but Pi's --tools or --exclude-tools leaves them out", matched.excluded),
    labelled("Built into Pi, and left as they are (their exact names switch them)", matched.builtIn),
    unmatched.length > 0 ? `No tool matches ${listed(unmatched)} now. The rule covers any that appear later.` : "",
    word === "off" ? describeAdapterRoutes(snapshot, patterns) : "",
  ];
}

function toolParameter(session: Uses, label: string): Parameter {
  return {
    label,
    read: (word) => (word.startsWith("+") ? undefined : word),
    suggest: () => {
      const { tools, ownerOf, adapter } = session.refresh().catalog;
      const servers = [...adapterServers(adapter, []).keys()].map((name) => ({
        value: SERVER_PREFIX + name,
        description: "a server of pi-mcp-adapter",
      }));
      return [...servers, ...[...tools.keys()].map((name) => ({ value: name, description: ownerOf.get(name)?.id }))];
    },
  };
}
