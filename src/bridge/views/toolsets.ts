import type { ListProps } from "../../../components/toolsets/list/list-panel.tsx";
import type { DescriptionProps } from "../../../components/toolsets/why/description.tsx";
import type { WhyProps } from "../../../components/toolsets/why/why.tsx";
import type { View } from "../view.ts";

export const slotView: View<object> = async () =>
  (await import("../../../components/toolsets/status-slot/status-slot.tsx")).StatusSlot;

export const overviewView: View<object> = async () =>
  (await import("../../../components/toolsets/status-slot/overview.tsx")).Overview;

export const listView: View<ListProps> = async () =>
  (await import("../../../components/toolsets/list/list-panel.tsx")).ListPanel;

export const descriptionView: View<DescriptionProps> = async () =>
  (await import("../../../components/toolsets/why/description.tsx")).Description;

export const whyView: View<WhyProps> = async () => (await import("../../../components/toolsets/why/why.tsx")).Why;
