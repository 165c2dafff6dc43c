import { useMemo, useReducer } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { useSnapshot } from "../../hooks/use-selector.ts";
import { editBetween, type GroupEdit, selectionOf } from "../../src/features/groups/group-edit.ts";
import { messageOf } from "../../src/util/refusal.ts";
import { type PickerRow, pickerRows } from "./picker-rows.ts";
import { edited, type PickerState, pickerReducer } from "./picker-state.ts";

export interface PickerModel {
  readonly state: PickerState;
  readonly rows: readonly PickerRow[];
  readonly checked: ReadonlySet<string>;
  /** What a save would change. */
  readonly changes: Required<GroupEdit>;
  readonly edit: (edit: GroupEdit) => void;
  readonly save: () => void;
}

/** The draft of a group, over toolsets that may still arrive while it is open. */
export function usePicker(stored: readonly string[], onSave: (edit: GroupEdit) => Promise<unknown>): PickerModel {
  const { close } = useEnvironment();
  const snapshot = useSnapshot();
  const { catalog } = snapshot;
  // A stored group can lack a requirement that is newer than it is, so opening is an edit too.
  const [state, dispatch] = useReducer(pickerReducer, stored, (ids) => edited(catalog, ids, {}));
  const rows = useMemo(() => pickerRows(snapshot, stored), [snapshot, stored]);
  const checked = useMemo(() => selectionOf(catalog, state.draft), [catalog, state.draft]);
  const changes = useMemo(() => editBetween(catalog, stored, state.draft), [catalog, stored, state.draft]);
  const save = (): void => {
    if (state.saving) return;
    dispatch({ type: "save" });
    onSave(changes).then(close, (error) => dispatch({ type: "fail", message: messageOf(error) }));
  };
  return { state, rows, checked, changes, save, edit: (edit) => dispatch({ type: "edit", catalog, edit }) };
}
