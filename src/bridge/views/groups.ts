import type { DefaultsProps } from "../../../components/defaults/defaults.tsx";
import type { GroupDetailProps } from "../../../components/groups/group-detail.tsx";
import type { GroupListProps } from "../../../components/groups/group-list.tsx";
import type { PickerProps } from "../../../components/groups/picker.tsx";
import type { View } from "../view.ts";

export const pickerView: View<PickerProps> = async () => (await import("../../../components/groups/picker.tsx")).Picker;

export const groupListView: View<GroupListProps> = async () =>
  (await import("../../../components/groups/group-list.tsx")).GroupList;

export const groupDetailView: View<GroupDetailProps> = async () =>
  (await import("../../../components/groups/group-detail.tsx")).GroupDetail;

export const defaultsView: View<DefaultsProps> = async () =>
  (await import("../../../components/defaults/defaults.tsx")).Defaults;
