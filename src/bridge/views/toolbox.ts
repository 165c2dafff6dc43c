import type { CallProps, ResultProps } from "../../../components/common/transcript-props.ts";
import type { ToolboxProps } from "../../../components/toolbox/toolbox-panel.tsx";
import type { View } from "../view.ts";

export const toolboxView: View<ToolboxProps> = async () =>
  (await import("../../../components/toolbox/toolbox-panel.tsx")).ToolboxPanel;

export const callView: View<CallProps> = async () =>
  (await import("../../../components/toolbox/toolbox-call.tsx")).ToolboxCall;

export const resultView: View<ResultProps> = async () =>
  (await import("../../../components/toolbox/toolbox-result.tsx")).ToolboxResult;
