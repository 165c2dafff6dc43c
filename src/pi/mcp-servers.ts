import { setTimeout as delay } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { ConfigFiles } from "../config/settings.ts";
import type { ConfiguredServer } from "../policy/catalog.ts";
import { isAwaited } from "../policy/toolset.ts";
import { mcpServerName } from "../policy/toolset-ids.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { type JsonObject, objectIn } from "../util/json.ts";
import { isValidServer } from "./workarounds/mcp-validation.ts";

/** The servers that Pi will connect. No API lists one that is still connecting, so this reads what Pi reads. */
export function readConfiguredServers(pi: ExtensionAPI, readFiles: () => ConfigFiles): ConfiguredServer[] {
  // With --no-mcp, or an extension that replaces Pi's MCP support, Pi connects none of them.
  const hasMcp = pi.getCommands().some(({ name, sourceInfo }) => name === "mcp" && sourceInfo.source === "builtin");
  if (!hasMcp) return [];

  const { global, project } = readFiles();
  const configs = new Map<string, { spelling: string; config: JsonObject }>();
  for (const file of [global, project]) {
    for (const [spelling, entry] of Object.entries(objectIn(file.mcpServers))) {
      const [name, own] = [mcpServerName(spelling), objectIn(entry)];
      const earlier = configs.get(name);
      const config = file === project && isOverride(own) ? { ...earlier?.config, ...own } : own;
      // Of two spellings with one namespace, Pi keeps the first.
      const clashes = earlier !== undefined && earlier.spelling !== spelling;
      if (!clashes && isValidServer(spelling, config)) configs.set(name, { spelling, config });
    }
  }
  const registered = pi.getMcpServers().map(({ name, config }) => [mcpServerName(name), { config }] as const);

  return [...new Map<string, { config: object }>([...registered, ...configs])].flatMap(([name, server]) => {
    const config = objectIn(server.config);
    const exposures = [config.exposure ?? "codemode", ...Object.values(objectIn(config.toolExposure))];
    const unreachable = exposures.every((exposure) => exposure === "hidden");
    if (config.enabled === false || unreachable) return [];
    return { name, direct: exposures.includes("direct"), codemode: exposures.includes("codemode") };
  });
}

/** A project entry with only these overrides the user's entry of that name. */
function isOverride(config: JsonObject): boolean {
  return Object.keys(config).every((key) => ["enabled", "exposure", "toolExposure"].includes(key));
}

/** As long as Pi's first prompt waits. */
export const SERVER_WAIT_MS = 10_000;

/** Resolves when every configured MCP server has brought its tools. Pi reports no failure, hence the deadline. */
export async function awaitServers(pi: ExtensionAPI, refresh: () => Snapshot, deadline: number): Promise<void> {
  const isConnecting = ({ catalog }: Snapshot): boolean =>
    catalog.toolsets.values().some(isAwaited) || (pi.getPendingNamespaces?.().length ?? 0) > 0;
  while (isConnecting(refresh()) && Date.now() < deadline) await delay(25);
}
