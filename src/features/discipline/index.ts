import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { addPromptSection } from "../../pi/workarounds/prompt-section.ts";
import type { Feature, Session } from "../feature.ts";
import { withoutBashRule } from "./bash-rule.ts";
import { Discipline, PI_SEARCH_TOOLS } from "./discipline.ts";
import { PROMPT_SECTION } from "./rules.ts";
import { DISCIPLINE, settingOf } from "./setting.ts";
import { disciplineTable } from "./table.ts";

export function discipline(session: Session): Feature {
  const search = new Discipline(session);
  const reportMissing = ({ ui }: ExtensionContext): void => {
    for (const tool of search.enabled ? PI_SEARCH_TOOLS : []) {
      if (!search.missingProgram(tool)) continue;
      ui.notify(`The search discipline leaves out ${tool}: ${search.obstacle(tool)}.`, "warning");
    }
  };

  return {
    command: disciplineTable(session, search),
    settings: [DISCIPLINE],
    sections: (options, declared) => ({
      [PROMPT_SECTION]: settingOf({ options }).enabled ? search.rulesFor(declared) : "",
    }),
    onRestore(_event, ctx) {
      search.activation.restore(ctx);
      search.apply();
    },
    onReady: ({ early }, ctx) => (early ? undefined : reportMissing(ctx)),
    onPrompt(event) {
      search.apply();
      if (search.enabled)
        addPromptSection(event, PROMPT_SECTION, () => search.rules(event.systemPromptOptions.hiddenTools));
    },
    editRequest: withoutBashRule,
    // Whether a download works shows only when Pi tries it.
    onResult({ toolName, isError, content }, ctx) {
      if (!isError || !PI_SEARCH_TOOLS.includes(toolName) || search.failedDownloads.has(toolName)) return;
      if (!content.some((part) => part.type === "text" && part.text.endsWith("could not be downloaded"))) return;
      search.failedDownloads.add(toolName);
      search.apply();
      reportMissing(ctx);
    },
  };
}
