import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { installCommandTools } from "./command-tools/install.ts";
import { installDiscipline } from "./discipline/install.ts";
import { Host } from "./host/host.ts";
import { installLending } from "./lending/install.ts";
import { installTimeline } from "./timeline/install.ts";
import { installToolsets } from "./toolsets/install.ts";

export function install(pi: ExtensionAPI): void {
  const host = new Host(pi);
  // Before the toolsets, whose --tbox flag may name a command tool.
  installCommandTools(host);
  installDiscipline(host);
  installToolsets(host);
  installLending(host);
  installTimeline(host);
}
