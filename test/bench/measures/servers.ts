import { filesystemServer, memoryServer } from "../../support/fixtures/mcp.ts";
import type { RpcPi } from "../../support/rpc.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/wait.ts";
import type { Inputs } from "../inputs.ts";
import { type Row, times } from "../rows.ts";

const defaultTools = ["read", "bash", "edit", "write", "codemode"];
const SETUPS = {
  "OpenAI completions": {},
  "Anthropic messages": { model: { api: "anthropic-messages" } },
  "OpenAI with codemode": { settings: { defaultTools } },
  "codemode's mode only": { settings: { defaultTools, codemode: { mode: "only" } } },
} as const;

/** What a recording model receives from five real MCP servers. Their tools are listed, and never called. */
export async function* servers({ servers }: Inputs): AsyncIterable<Row> {
  if (!servers) return yield { name: "Real MCP servers: skipped, as they need --servers" };
  const mcp = { filesystem: filesystemServer(), memory: memoryServer(), ...servers };
  for (const [name, options] of Object.entries(SETUPS)) {
    const sandbox = await Sandbox.open({ ...options, mcp });
    try {
      yield* requestSizes(name, await sandbox.rpc(), Object.keys(mcp).length);
    } finally {
      await sandbox.dispose();
    }
  }
}

async function* requestSizes(setup: string, pi: RpcPi, serverCount: number): AsyncIterable<Row> {
  const costs = async () => JSON.parse((await pi.command("/tbox chars --json")).text);
  await until(
    async () => (await costs()).toolsets.length === serverCount,
    () => "the servers",
  );
  const { toolsets } = await costs();
  const tools = (await pi.allTools()).filter(({ name }) => name.startsWith("mcp__")).length;
  const sizeAfter = async (...commands: string[]): Promise<number> => {
    for (const command of commands) await pi.command(`/tbox ${command}`);
    return (await pi.firstRequest()).raw.length;
  };
  const installed = await sizeAfter();
  const row = (name: string, chars: number): Row => ({
    name,
    figure: `${chars.toLocaleString("en")} chars`,
    ratio: `${times(chars / installed)} as installed`,
  });
  yield row(`A request, ${tools} real MCP tools, ${setup}`, installed);
  yield row("  slim", await sizeAfter("slim on"));
  yield row("  on demand", await sizeAfter("slim off", "all auto"));

  let before = await sizeAfter("all on");
  const errors = [];
  for (const { id, chars } of toolsets) {
    const { core } = await costs();
    const after = await sizeAfter(`+${id} off`);
    // The resource tools, which count as core, go with the last server that has resources.
    const resourceTools = id.endsWith("memory") ? core - (await costs()).core : 0;
    errors.push(Math.abs(chars / (before - after - resourceTools) - 1));
    before = after;
  }
  yield row("  off", before);
  yield {
    name: "  largest error of a toolset's figure in /tbox chars",
    figure: `${(Math.max(...errors) * 100).toFixed(2)}%`,
  };
}
