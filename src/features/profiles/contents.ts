// What the reply of `profile save` says that a profile holds, and what it cannot hold.
import { OTHERS, type Profile } from "../../policy/profile.ts";
import { STATE_WORDS } from "../../policy/toolset.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { labelled, plural } from "../../util/text.ts";

/** The settings that also decide what is sent. */
const OTHER_SETTINGS = ["folding", "toolbox", "toolDiscipline"];

/** Such as `, with 2 toolsets and folding on,`. Blank for a profile that holds nothing. */
export function describeContents({ toolsets = {}, tools = {}, skills = {}, fold, slim }: Profile): string {
  const counts = {
    toolset: Object.keys(toolsets).filter((key) => key !== OTHERS).length,
    "tool rule": Object.keys(tools).length,
    "skill rule": Object.keys(skills).length,
  };
  const parts = [
    ...Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : [])),
    ...Object.entries({ folding: fold, slim }).flatMap(([noun, isOn]) =>
      isOn === undefined ? [] : `${noun} ${isOn ? "on" : "off"}`,
    ),
  ];
  const last = parts.pop();
  return last ? `, with ${parts.length > 0 ? `${parts.join(", ")} and ` : ""}${last},` : "";
}

export function describeOthers({ toolsets }: Profile): string {
  const state = toolsets?.[OTHERS];
  return state && state !== "on"
    ? `Any other toolset is ${STATE_WORDS[state]} in it, also one that is installed later.`
    : "";
}

export function describeLeftOut({ options, cap }: Snapshot): string {
  const tokens = cap();
  return labelled("No profile can hold these, so a teammate has to set them too", [
    ...(tokens === undefined ? [] : [`/tbox cap ${tokens}`]),
    ...OTHER_SETTINGS.filter((key) => options.global[key] !== undefined).map((key) => `tbox.${key}`),
  ]);
}
