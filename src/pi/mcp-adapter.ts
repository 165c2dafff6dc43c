import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isAdapterToolOff } from "../policy/mcp-adapter.ts";
import type { Policy } from "../policy/resolve.ts";
import { itemsIn, objectIn, stringsIn } from "../util/json.ts";
import type { UndeclaredCalls } from "./undeclared-calls.ts";

const REQUEST = "pi-mcp-adapter:tool-approval-request";
const STATUS = "pi-mcp-adapter/status/v1";

/** pi-mcp-adapter's scripts pass no handler of Pi's, but it offers each call to other extensions first. */
export function denyAdapterCalls(
  events: ExtensionAPI["events"],
  policyOf: () => Policy | undefined,
  calls: UndeclaredCalls,
): () => void {
  return events.on(REQUEST, (request) => {
    const { serverName, prefixedToolName, claim } = objectIn(request);
    const policy = policyOf();
    if (!policy || typeof claim !== "function") return;
    if (isAdapterToolOff(policy, String(serverName), String(prefixedToolName), (tool) => calls.isRunning(tool)))
      claim.call(request, async () => "deny");
  });
}

export function onAdapterServers(events: ExtensionAPI["events"], listener: (names: string[]) => void): () => void {
  return events.on(STATUS, (status) => {
    const names = stringsIn(itemsIn(objectIn(status).servers).map((server) => objectIn(server).name));
    // It also reports none while it starts and stops, when its cached tools are still there.
    if (names.length > 0) listener(names.sort());
  });
}
