import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Host } from "./host/host.ts";
import { installLending } from "./lending/install.ts";
import { installTimeline } from "./timeline/install.ts";
import { installToolsets } from "./toolsets/install.ts";

export function install(pi: ExtensionAPI): void {
  const host = new Host(pi);
  installToolsets(host);
  installLending(host);
  installTimeline(host);
}
