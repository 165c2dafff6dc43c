import { KEYS } from "../../../hooks/keys.ts";
import type { KeyAction } from "../../../hooks/use-keymap.ts";
import type { Attempt } from "../../../hooks/use-outcome.ts";
import type { CursorWindow } from "../../../hooks/use-window.ts";
import type { ScreenIntents } from "../../../src/features/toolsets/screen/props.ts";
import { ALL_SKILLS } from "../../../src/policy/skills.ts";
import type { Row } from "../list/rows.ts";
import { SCREEN_KEYS } from "./keys.ts";
import type { ScreenRows } from "./use-rows.ts";

/** What the keys do to the row under the cursor. `isSearching` gives Space to the search. */
export function useRowActions(
  { rows, setOpen }: ScreenRows,
  { cursor, moveTo }: CursorWindow,
  intents: ScreenIntents,
  attempt: Attempt,
  isSearching: boolean,
): KeyAction[] {
  const onRow = (act: (row: Row) => string | undefined): (() => void) =>
    attempt(() => rows[cursor] && act(rows[cursor]));
  /** Gives the row a state, or switches it on if it has that already. */
  const flip = (state: "off" | "auto"): (() => void) =>
    onRow((row) => {
      const next = row.state === state ? "on" : state;
      if (row.kind === "toolset") return intents.setToolset(row.name, next);
      if (row.kind === "skills" || row.kind === "skill")
        return intents.setSkills(row.section ? row.name : ALL_SKILLS, next);
      if (row.kind === "file") return "A context file is your own instruction, so it has no switch. Trim it instead.";
      if (row.kind !== "managed") return intents.setTool(row.name, next);
      setOpen(row, state === "auto" || !row.open);
      return undefined;
    });
  const expand = (open: boolean): (() => void) =>
    onRow((row) => {
      if (row.section && !row.open) return undefined;
      const section = row.section ?? row;
      setOpen(section, open);
      if (!open) moveTo(rows.findIndex(({ kind, name }) => kind === section.kind && name === section.name));
      return undefined;
    });
  return [
    { binding: KEYS.confirm, run: flip("off"), label: "on/off" },
    ...(isSearching ? [] : [{ binding: SCREEN_KEYS.toggle, run: flip("off") }]),
    { binding: SCREEN_KEYS.onDemand, run: flip("auto"), label: "on demand" },
    { binding: SCREEN_KEYS.close, run: expand(false) },
    { binding: SCREEN_KEYS.open, run: expand(true) },
  ];
}
