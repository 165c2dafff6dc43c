import type { CommandToolsProps } from "../../../components/command-tools/command-tools.tsx";
import type { View } from "../view.ts";

export const commandToolsView: View<CommandToolsProps> = async () =>
  (await import("../../../components/command-tools/command-tools.tsx")).CommandTools;
