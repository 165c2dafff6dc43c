import { transcriptRenderer } from "../bridge/transcript.ts";
import { callView, resultView } from "../bridge/views/lending.ts";
import { registerCommandTable } from "../commands/register.ts";
import { BROKER_TOOL } from "../core/tool.ts";
import type { Host } from "../host/host.ts";
import { toolboxTable } from "./command.ts";
import { installExpiry } from "./expiry.ts";
import { toolboxTool } from "./tool.ts";

export function installLending(host: Host): void {
  const renderers = transcriptRenderer(host.store, BROKER_TOOL, callView, resultView);
  host.registerToolUnlessTaken(toolboxTool(host, renderers), "internal");
  // After /reload and /resume, Pi draws the transcript before the tool is registered again.
  host.pi.registerToolRenderer((name, next) => next() ?? (name === BROKER_TOOL ? renderers : undefined));
  installExpiry(host);
  registerCommandTable(host, toolboxTable(host));
}
