import type { ToolboxProps } from "../../../components/lending/toolbox-panel.tsx";
import type { CallProps, ResultProps } from "../transcript.ts";
import type { View } from "../view.ts";

export const toolboxView: View<ToolboxProps> = async () =>
  (await import("../../../components/lending/toolbox-panel.tsx")).ToolboxPanel;

export const callView: View<CallProps> = async () =>
  (await import("../../../components/lending/toolbox-call.tsx")).ToolboxCall;

export const resultView: View<ResultProps> = async () =>
  (await import("../../../components/lending/toolbox-result.tsx")).ToolboxResult;
