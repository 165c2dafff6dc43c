import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { transcriptRenderer } from "../../bridge/transcript.ts";
import { TOOLBOX } from "../../config/toolbox-settings.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import { type Feature, lazyView, type Session } from "../feature.ts";
import { toolboxTable } from "./command.ts";
import { expireLoans } from "./give-back.ts";
import { keepIndex } from "./index-keeper.ts";
import { toolboxTool } from "./tool.ts";

const callView = lazyView(() => import("../../../components/toolbox/toolbox-call.tsx"), "ToolboxCall");
const resultView = lazyView(() => import("../../../components/toolbox/toolbox-result.tsx"), "ToolboxResult");

export function toolbox(session: Session): Feature {
  let prompt = "";
  const renderers = transcriptRenderer(session.store, TOOLBOX_TOOL, { call: callView, result: resultView });
  const tool = toolboxTool(session, renderers, () => prompt);
  const { update, ...indexHooks } = keepIndex(session, tool);
  return {
    command: toolboxTable(session),
    settings: [TOOLBOX],
    tools: [tool as ToolDefinition],
    ...indexHooks,
    onPrompt(event) {
      prompt = "prompt" in event ? event.prompt : "";
      // After /tree or a killed run, a branch can end on a loan that has run out.
      expireLoans(session);
      // A compaction may have freed the index.
      update();
    },
    onSettled: () => expireLoans(session),
  };
}
