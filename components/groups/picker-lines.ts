import { listed, oneLine } from "../../src/util/text.ts";
import { type Line, toned, wrapped } from "../common/line.ts";
import type { PickerRow } from "./picker-rows.ts";
import type { PickerState } from "./picker-state.ts";
import type { PickerModel } from "./use-picker.ts";

/** The top rule's account of what is not saved yet. */
export function changesLine({ changes: { add, drop } }: PickerModel, isNew: boolean): Line {
  const added = add.length > 0 ? [toned("success", `+${add.length} `)] : [];
  const dropped = drop.length > 0 ? [toned("error", `−${drop.length} `)] : [];
  if (added.length + dropped.length > 0) return [...added, ...dropped, toned("muted", "unsaved")];
  return isNew ? [toned("muted", "new")] : [];
}

/** What the row under the cursor needs and holds. */
export function detailLine(row: PickerRow | undefined): Line {
  if (!row) return [];
  if (!row.toolset) return [toned("muted", "Not installed here. It stays in the group unless you uncheck it.")];
  const { requires, tools, label } = row.toolset;
  const names = tools.map(({ name }) => name.replace(`${label}__`, ""));
  return [
    toned("muted", requires.length > 0 ? `requires ${listed(requires)} · ` : ""),
    toned("muted", row.description ? `${oneLine(row.description)} ` : ""),
    toned("dim", names.length > 0 ? listed(names, 20) : "Its tools join the group when the server connects."),
  ];
}

/** Dependency cues, or how the save is going. They wrap: a cut cue would hide what changed. */
export function noticeLines({ pulled, pushed, saving, failure }: PickerState, width: number): Line[] {
  const say = (text: string, tone: "error" | "muted" | "warning"): Line[] => wrapped(text, width - 2, { tone });
  if (failure !== undefined) return say(`Your draft is kept. ${failure}`, "error");
  if (saving) return say("Saving…", "muted");
  return [
    ...(pulled.length > 0 ? say(`auto-checked: ${listed(pulled)} (required by selection)`, "warning") : []),
    ...(pushed.length > 0 ? say(`auto-unchecked: ${listed(pushed)} (requires what you unchecked)`, "warning") : []),
  ];
}
