import { KEYS } from "../../../hooks/keys.ts";
import type { KeyAction } from "../../../hooks/use-keymap.ts";
import type { Attempt } from "../../../hooks/use-outcome.ts";
import type { CursorWindow } from "../../../hooks/use-window.ts";
import type { ScreenIntents } from "../../../src/features/toolsets/screen/props.ts";
import type { ToolsetState } from "../../../src/policy/toolset.ts";
import { stateOf } from "../../../src/store/changes.ts";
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
    onRow(({ section, tool, open }) => {
      const from = (now: ToolsetState): ToolsetState => (now === state ? "on" : state);
      if (tool) return intents.setTool(tool.name, from(stateOf(tool.state)));
      if (section.toolset) return intents.setToolset(section.name, from(section.toolset.effective));
      if (section.server) return intents.setTool(section.name, from(section.server.state));
      setOpen(section, state === "auto" || !open);
      return undefined;
    });
  const fold = (open: boolean): (() => void) =>
    onRow((row) => {
      if (row.tool && !row.open) return undefined;
      setOpen(row.section, open);
      if (!open) moveTo(rows.findIndex(({ section, tool }) => section === row.section && !tool));
      return undefined;
    });
  return [
    { binding: KEYS.confirm, run: flip("off"), label: "on/off" },
    ...(isSearching ? [] : [{ binding: SCREEN_KEYS.toggle, run: flip("off") }]),
    { binding: SCREEN_KEYS.onDemand, run: flip("auto"), label: "on demand" },
    { binding: SCREEN_KEYS.close, run: fold(false) },
    { binding: SCREEN_KEYS.open, run: fold(true) },
  ];
}
