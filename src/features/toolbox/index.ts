import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { transcriptRenderer } from "../../bridge/transcript.ts";
import { lazyView } from "../../bridge/view.ts";
import type { Needs } from "../../pi/session.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import type { Feature } from "../feature.ts";
import { toolboxTable } from "./command.ts";
import { expireLoans } from "./expiry.ts";
import { toolboxTool } from "./tool.ts";

type Uses = Needs<
  "store" | "refresh" | "rescan" | "refreshSoon" | "commit" | "refuseInSubagent" | "awaitServers" | "noticeToolEdit"
>;

const callView = lazyView(() => import("../../../components/toolbox/toolbox-call.tsx"), "ToolboxCall");
const resultView = lazyView(() => import("../../../components/toolbox/toolbox-result.tsx"), "ToolboxResult");

export function toolbox(session: Uses): Feature {
  let prompt = "";
  const tool = toolboxTool(
    session,
    transcriptRenderer(session.store, TOOLBOX_TOOL, callView, resultView),
    () => prompt,
  );
  return {
    command: toolboxTable(session),
    tools: [tool as ToolDefinition],
    onPrompt(event) {
      prompt = "prompt" in event ? event.prompt : "";
      // After /tree or a killed run, a branch can end on a loan that has run out.
      expireLoans(session);
    },
    onSettled: () => expireLoans(session),
  };
}
