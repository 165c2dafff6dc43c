import type { Host } from "../host/host.ts";
import { installExpiry } from "./expiry.ts";
import { toolboxTool } from "./tool.ts";

export function installLending(host: Host): void {
  host.registerToolUnlessTaken(toolboxTool(host), "internal");
  installExpiry(host);
}
