import { editGroup, type GroupEdit } from "../../src/features/groups/group-edit.ts";
import type { Catalog } from "../../src/policy/catalog.ts";

export interface PickerState {
  /** The group as it would be stored. */
  readonly draft: readonly string[];
  /** What the last edit checked and unchecked of its own accord. */
  readonly pulled: readonly string[];
  readonly pushed: readonly string[];
  readonly saving: boolean;
  /** Why the last save failed. */
  readonly failure?: string;
}

export type PickerAction =
  | { readonly type: "edit"; readonly catalog: Catalog; readonly edit: GroupEdit }
  | { readonly type: "save" }
  | { readonly type: "fail"; readonly message: string };

export function pickerReducer(state: PickerState, action: PickerAction): PickerState {
  switch (action.type) {
    case "edit":
      // An edit made now would look saved, and not be.
      return state.saving ? state : edited(action.catalog, state.draft, action.edit);
    case "save":
      return { ...state, saving: true, failure: undefined };
    case "fail":
      return { ...state, saving: false, failure: action.message };
  }
}

export function edited(catalog: Catalog, draft: readonly string[], edit: GroupEdit): PickerState {
  const { ids, pulled, pushed } = editGroup(catalog, draft, edit);
  return { draft: ids, pulled, pushed, saving: false };
}
