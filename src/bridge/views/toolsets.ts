import type { ListProps } from "../../../components/list/list-panel.tsx";
import type { DescriptionProps } from "../../../components/why/description.tsx";
import type { WhyProps } from "../../../components/why/why.tsx";
import type { View } from "../view.ts";

export const slotView: View<object> = async () =>
  (await import("../../../components/status-slot/status-slot.tsx")).StatusSlot;

export const overviewView: View<object> = async () =>
  (await import("../../../components/status-slot/overview.tsx")).Overview;

export const listView: View<ListProps> = async () =>
  (await import("../../../components/list/list-panel.tsx")).ListPanel;

export const descriptionView: View<DescriptionProps> = async () =>
  (await import("../../../components/why/description.tsx")).Description;

export const whyView: View<WhyProps> = async () => (await import("../../../components/why/why.tsx")).Why;
