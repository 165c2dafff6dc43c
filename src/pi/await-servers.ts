import { setTimeout as delay } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Snapshot } from "../store/snapshot.ts";

/** As long as Pi's first prompt waits. */
export const SERVER_WAIT_MS = 10_000;

/** Resolves when every configured MCP server has brought its tools. Pi reports no failure, hence the deadline. */
export async function awaitServers(pi: ExtensionAPI, refresh: () => Snapshot, deadline: number): Promise<void> {
  const isConnecting = ({ catalog }: Snapshot): boolean =>
    catalog.toolsets.values().some(({ tools }) => tools.length === 0) || (pi.getPendingNamespaces?.().length ?? 0) > 0;
  while (isConnecting(refresh()) && Date.now() < deadline) await delay(25);
}
