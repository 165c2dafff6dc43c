import type { StatusPanelProps } from "../../../components/toolsets/cost/status-panel.tsx";
import type { View } from "../view.ts";

export const charsView: View<object> = async () =>
  (await import("../../../components/toolsets/cost/chars-panel.tsx")).CharsPanel;

export const statusView: View<StatusPanelProps> = async () =>
  (await import("../../../components/toolsets/cost/status-panel.tsx")).StatusPanel;
