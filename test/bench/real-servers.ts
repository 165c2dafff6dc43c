// Sets `/tbox chars` against what a recording model receives from five real MCP servers. No tool is called.
// Usage: node test/bench/real-servers.ts <a directory in which the three packages below are installed>
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { declaredChars } from "../support/carried.ts";
import { filesystemServer, memoryServer } from "../support/fixtures/mcp.ts";
import { Sandbox } from "../support/sandbox.ts";
import { until } from "../support/wait.ts";

const PACKAGES = "@modelcontextprotocol/server-github @notionhq/notion-mcp-server @playwright/mcp";

function installedServer(bin) {
  const script = resolve(process.argv[2] ?? ".", "node_modules/.bin", bin);
  if (existsSync(script)) return { command: process.execPath, args: [script], exposure: "direct" };
  console.error(`${script} is missing. Run \`npm install --prefix <directory> ${PACKAGES}\`, and pass that directory.`);
  process.exit(1);
}

const mcp = {
  filesystem: filesystemServer(),
  memory: memoryServer(),
  github: installedServer("mcp-server-github"),
  notion: installedServer("notion-mcp-server"),
  playwright: installedServer("playwright-mcp"),
};
const defaultTools = ["read", "bash", "edit", "write", "codemode"];
const setups = {
  "OpenAI completions": {},
  "Anthropic messages": { model: { api: "anthropic-messages" } },
  codemode: { settings: { defaultTools } },
  "codemode, mode only": { settings: { defaultTools, codemode: { mode: "only" } } },
};
const percent = (fraction) => `${(fraction * 100).toFixed(2)}%`;

async function measure(pi) {
  const costs = async () => JSON.parse((await pi.command("/tbox chars --json")).text);
  await until(
    async () => (await costs()).toolsets.length === Object.keys(mcp).length,
    () => "the servers",
    60_000,
  );
  const { toolsets, slim } = await costs();
  const whole = await pi.firstRequest();

  await pi.command("/tbox slim on");
  const slimmed = await pi.firstRequest();
  await pi.command("/tbox slim off");
  const saved = whole.raw.length - slimmed.raw.length;
  console.log(
    `${whole.tools.length} tools, ${whole.raw.length} chars. Slim saves ${saved} (chars said ${slim.chars}): ` +
      `${percent(saved / whole.raw.length)} of the request, ${percent(saved / declaredChars(whole))} of declarations.`,
  );

  let before = whole;
  const rows = {};
  for (const { id, chars } of toolsets) {
    await pi.command(`/tbox +${id} off`);
    const after = await pi.firstRequest();
    const received = before.raw.length - after.raw.length;
    rows[id] = { chars, received, error: percent(chars / received - 1) };
    before = after;
  }
  console.table(rows);
}

for (const [name, options] of Object.entries(setups)) {
  console.log(`\n${name}`);
  const sandbox = await Sandbox.open({ ...options, mcp });
  try {
    await measure(await sandbox.rpc());
  } finally {
    await sandbox.dispose();
  }
}
