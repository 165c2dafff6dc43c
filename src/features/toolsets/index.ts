import { installStatusSlot } from "../../bridge/status-slot.ts";
import { registerCommandTable } from "../../commands/register.ts";
import type { Host } from "../../pi/host.ts";
import { installFocusFlag } from "../focus/flag.ts";
import { tboxTable } from "./table.ts";

export function installToolsets(host: Host): void {
  registerCommandTable(host, tboxTable(host));
  installFocusFlag(host);
  installStatusSlot(host);
}
