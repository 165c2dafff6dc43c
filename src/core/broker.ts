import type { Catalog } from "./catalog.ts";
import { BROKER_TOOL } from "./tool.ts";

/** Why on demand reads as on, and the way out. Undefined while our `toolbox` tool is there. */
export function brokerAbsence({ tools, internalTools }: Catalog): string | undefined {
  if (internalTools.has(BROKER_TOOL)) return undefined;
  const rival = tools.get(BROKER_TOOL)?.sourceInfo.path;
  return rival
    ? `Another extension has a tool named toolbox, so on demand reads as on. To lend tools, remove ${rival}`
    : "Pi was started without the toolbox tool, so on demand reads as on. See --tools and --exclude-tools.";
}
