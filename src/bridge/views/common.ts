import type { HelpProps } from "../../../components/common/help.tsx";
import type { View } from "../view.ts";

export const helpView: View<HelpProps> = async () => (await import("../../../components/common/help.tsx")).Help;
