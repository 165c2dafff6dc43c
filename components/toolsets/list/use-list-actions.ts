import { type Binding, KEYS } from "../../../hooks/keys.ts";
import type { KeyAction } from "../../../hooks/use-keymap.ts";
import { type Outcome, useOutcome } from "../../../hooks/use-outcome.ts";
import type { CursorWindow } from "../../../hooks/use-window.ts";
import type { ToolChoice } from "../../../src/policy/plans/tool-rule.ts";
import type { ToolsetState } from "../../../src/policy/toolset.ts";
import { Refusal } from "../../../src/util/refusal.ts";
import type { Row, Section } from "./rows.ts";

/** Each commits, and returns what to tell the user or throws a refusal. */
export interface ListIntents {
  readonly setToolset: (id: string, state: ToolsetState) => string;
  readonly toggleTool: (name: string) => string;
  readonly setTool: (name: string, choice: ToolChoice) => string;
}

const LIST_KEYS = {
  open: { id: "tbox.list.open", keys: ["right"] },
  close: { id: "tbox.list.close", keys: ["left"] },
  onDemand: { id: "tbox.list.onDemand", keys: ["tab"] },
} as const satisfies Record<string, Binding>;

/** What the keys do to the row under the cursor, and how the last one turned out, for as long as the cursor stays. */
export function useListActions(
  rows: readonly Row[],
  { cursor, moveTo }: CursorWindow,
  setOpen: (section: Section, open: boolean) => void,
  intents: ListIntents,
  query: string,
): { actions: KeyAction[]; outcome: Outcome | undefined } {
  const [outcome, attempt] = useOutcome(`${cursor} ${query}`);
  const onRow = (act: (row: Row) => string | undefined): (() => void) =>
    attempt(() => rows[cursor] && act(rows[cursor]));

  const toggle = onRow(({ section, tool, open }) => {
    if (tool) return intents.toggleTool(tool.name);
    if (section.toolset) return intents.setToolset(section.name, section.toolset.state === "off" ? "on" : "off");
    if (section.server) return intents.setTool(section.name, section.server.state === "off" ? "on" : "off");
    setOpen(section, !open);
    return undefined;
  });
  const onDemand = onRow(({ section: { name, toolset, server } }) => {
    if (server) return intents.setTool(name, server.state === "auto" ? "always" : "auto");
    if (!toolset) throw new Refusal("Only a toolset can be on demand. Pi manages these tools.");
    return intents.setToolset(toolset.id, toolset.state === "auto" ? "on" : "auto");
  });
  const fold = (open: boolean): (() => void) =>
    onRow((row) => {
      if (row.tool && !row.open) return undefined;
      setOpen(row.section, open);
      if (!open) moveTo(rows.findIndex(({ section, tool }) => section === row.section && !tool));
      return undefined;
    });

  const folds: KeyAction[] = [
    { binding: LIST_KEYS.close, run: fold(false), label: "fold" },
    { binding: LIST_KEYS.open, run: fold(true), label: "fold" },
  ];
  const actions = [
    { binding: KEYS.confirm, run: toggle, label: "toggle" },
    { binding: LIST_KEYS.onDemand, run: onDemand, label: "on demand" },
    ...(rows.some(({ tool }) => !tool) ? folds : []),
  ];
  return { actions, outcome };
}
