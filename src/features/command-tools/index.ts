import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { CODEMODE_TOOL } from "../../cost/codemode.ts";
import { sectionText } from "../../cost/script-section.ts";
import { addPromptSection } from "../../pi/workarounds/prompt-section.ts";
import type { Feature, Session } from "../feature.ts";
import { CommandTools, type Inventory } from "./command-tools.ts";
import { createNotifier } from "./notices.ts";
import { dynamicToolsTable } from "./table.ts";

export function commandTools(session: Session): Feature {
  const tools = new CommandTools(session);
  const warn = createNotifier();
  const notify = (ctx: ExtensionContext, inventory: Inventory): void => {
    warn(ctx, inventory);
    const news = tools.codemode.takeNews();
    if (news) ctx.ui.notify(news, "info");
  };
  const sync = async (_event: unknown, ctx: ExtensionContext): Promise<void> => notify(ctx, await tools.sync(ctx));
  return {
    command: dynamicToolsTable(session, tools),
    onCommit() {
      tools.followSwitches();
      return tools.codemode.takeNews();
    },
    onRestore(event, ctx) {
      tools.codemode.activation.restore(ctx);
      return sync(event, ctx);
    },
    async onPrompt(event, ctx) {
      const inventory = await tools.sync(ctx);
      notify(ctx, inventory);
      const { usages } = inventory;
      if (usages.items.length === 0) return;
      addPromptSection(event, usages.name, () => {
        const { masked } = session.store.getState();
        return session.activeTools().includes(CODEMODE_TOOL) ? sectionText(usages, (tool) => !masked.has(tool)) : "";
      });
    },
    // A job outlives the call that started it, so only the run's own signal tells of an abort.
    onRun: (_event, { signal }) =>
      signal?.addEventListener("abort", () => void tools.jobs.stopAll("because the run was aborted")),
    onCall: (event, ctx) => (event.toolName === CODEMODE_TOOL ? sync(event, ctx) : undefined),
    // The model may just have written the first definition, and needs codemode in its next turn.
    onTurnEnd: sync,
    onShutdown: () => tools.jobs.stopAll("because the session ended"),
  };
}
