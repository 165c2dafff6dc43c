import { registerCommandTable } from "../../commands/register.ts";
import type { Host } from "../../pi/host.ts";
import { blackboxTable } from "./table.ts";

export function installBlackbox(host: Host): void {
  registerCommandTable(host, blackboxTable(host));
}
