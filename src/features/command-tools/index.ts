import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { registerCommandTable } from "../../commands/register.ts";
import { CODEMODE_TOOL } from "../../cost/codemode.ts";
import { USAGE_SECTION, usageSection } from "../../cost/script-section.ts";
import type { Host } from "../../pi/host.ts";
import { addPromptSection } from "../../pi/workarounds/prompt-section.ts";
import { CommandTools, type Inventory } from "./command-tools.ts";
import { createNotifier } from "./notices.ts";
import { dynamicToolsTable } from "./table.ts";
import { piHadToDecide } from "./trust.ts";

export function installCommandTools(host: Host): void {
  const { pi } = host;
  const tools = new CommandTools(host);
  const notify = createNotifier();
  const sync = async (ctx: ExtensionContext): Promise<Inventory> => {
    const inventory = await tools.sync(ctx);
    notify(ctx, inventory);
    return inventory;
  };
  const syncOnly = async (_event: unknown, ctx: ExtensionContext): Promise<undefined> => void (await sync(ctx));
  registerCommandTable(host, dynamicToolsTable(host, tools));

  pi.on("session_start", async ({ reason }, ctx) => {
    tools.piDecidedTrust = piHadToDecide(ctx.cwd, reason === "reload");
    tools.codemode.restore(ctx);
    // The flag may name a command tool. Otherwise we wait until the other extensions have taken their names.
    if (pi.getFlag("tbox") !== undefined) await sync(ctx);
  });
  pi.on("resources_discover", syncOnly);
  pi.on("session_tree", async (_event, ctx) => {
    tools.codemode.restore(ctx);
    await sync(ctx);
  });
  // The model may just have written the first definition, and needs codemode in its next turn.
  pi.on("turn_end", syncOnly);
  pi.on("tool_call", (event, ctx) => (event.toolName === CODEMODE_TOOL ? syncOnly(event, ctx) : undefined));

  pi.on("before_agent_start", async (event, ctx) => {
    const { usages } = await sync(ctx);
    if (usages.length === 0) return;
    addPromptSection(event, USAGE_SECTION, () => {
      const { masked } = host.store.getState();
      return pi.getActiveTools().includes(CODEMODE_TOOL)
        ? usageSection(usages.filter(([tool]) => !masked.has(tool)))
        : "";
    });
  });

  // A job outlives the call that started it, so only the run's own signal tells of an abort.
  pi.on("agent_start", (_event, { signal }) => {
    signal?.addEventListener("abort", () => void tools.jobs.stopAll("because the run was aborted"));
  });
  pi.on("session_shutdown", () => tools.jobs.stopAll("because the session ended"));
}
