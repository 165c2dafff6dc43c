import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { installBlackbox } from "./features/blackbox/index.ts";
import { installCommandTools } from "./features/command-tools/index.ts";
import { installDiscipline } from "./features/discipline/index.ts";
import { installToolbox } from "./features/toolbox/index.ts";
import { installToolsets } from "./features/toolsets/index.ts";
import { Host } from "./pi/host.ts";

export function install(pi: ExtensionAPI): void {
  const host = new Host(pi);
  // Before the toolsets, whose --tbox flag may name a command tool.
  installCommandTools(host);
  installDiscipline(host);
  installToolsets(host);
  installToolbox(host);
  installBlackbox(host);
}
