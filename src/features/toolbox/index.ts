import { transcriptRenderer } from "../../bridge/transcript.ts";
import { lazyView } from "../../bridge/view.ts";
import { registerCommandTable } from "../../commands/register.ts";
import type { Host } from "../../pi/host.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import { toolboxTable } from "./command.ts";
import { installExpiry } from "./expiry.ts";
import { toolboxTool } from "./tool.ts";

const callView = lazyView(() => import("../../../components/toolbox/toolbox-call.tsx"), "ToolboxCall");
const resultView = lazyView(() => import("../../../components/toolbox/toolbox-result.tsx"), "ToolboxResult");

export function installToolbox(host: Host): void {
  const renderers = transcriptRenderer(host.store, TOOLBOX_TOOL, callView, resultView);
  host.registerToolUnlessTaken(toolboxTool(host, renderers), "internal");
  // After /reload and /resume, Pi draws the transcript before the tool is registered again.
  host.pi.registerToolRenderer((name, next) => next() ?? (name === TOOLBOX_TOOL ? renderers : undefined));
  installExpiry(host);
  registerCommandTable(host, toolboxTable(host));
}
