import { statusSlot } from "../../bridge/status-slot.ts";
import { LIMITS } from "../../policy/limits.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped } from "../../util/text.ts";
import { type CommandTable, type Feature, lazyView } from "../feature.ts";
import { reportCommands } from "./commands/reports.ts";
import { singleToolCommands } from "./commands/single-tools.ts";
import { toggleCommands } from "./commands/toggles.ts";
import { whyCommands } from "./commands/why.ts";
import { firstRunNotice } from "./first-run.ts";
import type { Uses } from "./needs.ts";

const slotView = lazyView(() => import("../../../components/toolsets/status-slot/status-slot.tsx"), "StatusSlot");

export function toolsets(session: Uses): Feature {
  const rows = [reportCommands, toggleCommands, singleToolCommands, whyCommands];
  const command: CommandTable = {
    name: "tbox",
    description: "See, switch, group and focus tools",
    commands: rows.flatMap((rowsOf) => rowsOf(session)),
    notes: [
      "A plus marks a toolset. A bare word is a group, or else a toolset. Any unambiguous short name works, as in +github.",
    ],
    prepare: () => {
      const { size } = session.rescan().catalog.tools;
      if (size <= LIMITS.tools) return;
      throw new Refusal(
        `${grouped(size)} tools are registered, over the limit of ${grouped(LIMITS.tools)}. ` +
          "What you switched off stays off. Disable some extensions or MCP servers to use /tbox again.",
      );
    },
  };
  const [slot, notice] = [statusSlot(slotView, session), firstRunNotice(session)];
  return {
    command,
    ...slot,
    ...notice,
    async onShutdown(event, ctx) {
      for (const { onShutdown } of [slot, notice]) await onShutdown?.(event, ctx);
    },
  };
}
