import { readGroups } from "../config/groups-file.ts";
import type { Needs } from "../pi/session.ts";
import { matching, shortNames } from "../policy/names.ts";
import { plural } from "../util/text.ts";
import type { Flag } from "./command.ts";
import { oneOf, type Parameter, type Suggestion } from "./command.ts";

export const STATE = oneOf("on", "off", "auto");
export const SCRIPTS_FLAG: Flag = {
  name: "scripts",
  summary: "Also the toolsets that only scripts and tool_search reach",
};

/** A plus marks a toolset and a bare word a group, so the two may share a name. */
export function toolsetParameter(session: Needs<"refresh">): Parameter {
  return {
    label: "+<toolset>",
    read: (word) => (word.startsWith("+") ? word : undefined),
    suggest: (typed) => {
      const { catalog } = session.refresh();
      const [meant, rival] = typed.startsWith("+") ? matching([...catalog.toolsets.values()], typed.slice(1)) : [];
      const spelledOut = /^\+tbox\./i.test(typed);
      return [...shortNames(catalog)].map(([id, short]) => ({
        value: `+${spelledOut ? id : short}`,
        description: id,
        meant: id === meant?.id && !rival,
      }));
    },
  };
}

export function groupParameter(label = "<group>"): Parameter {
  return { label, read: (word) => (word.startsWith("+") ? undefined : word), suggest: suggestGroups };
}

export function suggestGroups(): Suggestion[] {
  try {
    return [...readGroups()].map(([name, ids]) => ({
      value: name,
      description: `group of ${plural(ids.length, "toolset")}`,
    }));
  } catch {
    // A corrupt file must not cost the other completions. Running a group command names the cause.
    return [];
  }
}
