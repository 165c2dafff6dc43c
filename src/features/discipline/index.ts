import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { registerCommandTable } from "../../commands/register.ts";
import type { Host } from "../../pi/host.ts";
import { addPromptSection } from "../../pi/workarounds/prompt-section.ts";
import { Discipline, PI_SEARCH_TOOLS } from "./discipline.ts";
import { PROMPT_SECTION } from "./rules.ts";
import { disciplineTable } from "./table.ts";

export function installDiscipline(host: Host): void {
  const { pi } = host;
  const discipline = new Discipline(host);
  registerCommandTable(host, disciplineTable(host, discipline));

  const restore = (_event: unknown, ctx: ExtensionContext): undefined => {
    discipline.activation.restore(ctx);
    discipline.apply();
  };
  const reportMissing = ({ ui }: ExtensionContext): void => {
    for (const tool of discipline.enabled ? PI_SEARCH_TOOLS : []) {
      if (!discipline.missingProgram(tool)) continue;
      ui.notify(`The search discipline leaves out ${tool}: ${discipline.obstacle(tool)}.`, "warning");
    }
  };

  // The first event after every extension's session_start, where some replace the whole active set.
  pi.on("resources_discover", (event, ctx) => {
    restore(event, ctx);
    reportMissing(ctx);
  });
  pi.on("session_tree", restore);
  pi.on("before_agent_start", (event) => {
    discipline.apply();
    if (!discipline.enabled) return;
    addPromptSection(event, PROMPT_SECTION, () => discipline.rules(event.systemPromptOptions.hiddenTools));
  });

  // Whether a download works shows only when Pi tries it.
  pi.on("tool_result", ({ toolName, isError, content }, ctx) => {
    if (!isError || !PI_SEARCH_TOOLS.includes(toolName) || discipline.failedDownloads.has(toolName)) return;
    if (!content.some((part) => part.type === "text" && part.text.endsWith("could not be downloaded"))) return;
    discipline.failedDownloads.add(toolName);
    discipline.apply();
    reportMissing(ctx);
  });
}
