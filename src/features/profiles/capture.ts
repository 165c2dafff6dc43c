import { ENTRY, ownEntry } from "../../policy/entries.ts";
import { shortNames } from "../../policy/names.ts";
import { policyAfter } from "../../policy/plan.ts";
import type { Profile } from "../../policy/profile.ts";
import { namedIn, OTHERS } from "../../policy/profile.ts";
import type { Policy } from "../../policy/resolve.ts";
import { chosenState, decisionOf } from "../../policy/resolve.ts";
import { isBuiltIn } from "../../policy/tool.ts";
import { stateSetBy, withRules } from "../../policy/tool-rules.ts";
import type { ToolsetState } from "../../policy/toolset.ts";

/** The present states as a profile, in the names and patterns that a person would write. */
export function captureProfile(policy: Policy): Profile {
  const { catalog, ledger } = policy;
  const current = ledger.profile?.definition ?? {};
  const { missing } = namedIn(catalog, current);
  const kept = Object.entries(current.toolsets ?? {}).filter(([key]) => key === OTHERS || missing.includes(key));
  const names = shortNames(catalog);
  const present = [...catalog.toolsets.values()].map((toolset): [string, ToolsetState] => {
    const { chosen, keepBuiltIns } = decisionOf(policy, toolset);
    // Naming a toolset would switch its stand-ins for built-ins too, so its other tools are named instead.
    return [names.get(toolset.id) ?? toolset.id, keepBuiltIns ? "on" : chosen];
  });
  const toolsets = Object.fromEntries([...kept, ...present.sort(([a], [b]) => (a < b ? -1 : 1))]);
  const readOnly = current.readOnly || undefined;

  // Any exact name reaches a built-in here, so those are left to the comparison below, as is a plain "on".
  const carried = withRules([], policy.rules).filter(({ pattern, enabled, mode }) => {
    const tool = catalog.tools.get(pattern.toLowerCase());
    return (!enabled || mode) && !(tool && isBuiltIn(tool));
  });
  const tools = new Map(carried.map((rule) => [rule.pattern, stateSetBy(rule)]));
  const definition = { toolsets, tools: Object.fromEntries(tools), readOnly };
  const trial = policyAfter({ ...policy, ledger: { ...ledger, focus: undefined } }, [
    ownEntry(ENTRY.profile, { name: "", definition, cause: "user" }),
  ]);
  for (const name of catalog.tools.keys()) {
    const state = chosenState(policy, name);
    // A tool that is left to Pi can only have been masked, and "auto" leaves it to Pi again.
    const isAskedFor = policy.raised.includes(name) && !trial.raised.includes(name);
    if (isAskedFor || state !== chosenState(trial, name)) tools.set(name, state ?? "auto");
  }
  const { slim, fold } = current;
  return {
    toolsets,
    tools: tools.size > 0 ? Object.fromEntries(tools) : undefined,
    readOnly,
    ...(slim !== undefined && { slim }),
    ...(fold !== undefined && { fold }),
  };
}
