import { registerCommandTable } from "../commands/register.ts";
import type { Host } from "../host/host.ts";
import { blackboxTable } from "./table.ts";

export function installTimeline(host: Host): void {
  registerCommandTable(host, blackboxTable(host));
}
