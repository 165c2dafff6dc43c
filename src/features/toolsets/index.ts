import { statusSlot } from "../../bridge/status-slot.ts";
import { lazyView } from "../../bridge/view.ts";
import type { CommandTable } from "../../commands/command.ts";
import type { Needs } from "../../pi/session.ts";
import { LIMITS } from "../../policy/limits.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped } from "../../util/text.ts";
import type { Feature } from "../feature.ts";
import { costCommands } from "./commands/costs.ts";
import { reportCommands } from "./commands/reports.ts";
import { singleToolCommands } from "./commands/single-tools.ts";
import { toggleCommands } from "./commands/toggles.ts";
import { whyCommands } from "./commands/why.ts";

type Uses = Needs<
  "store" | "refresh" | "rescan" | "refreshSoon" | "commit" | "awaitServers" | "lastRequest" | "activeTools"
>;

const slotView = lazyView(() => import("../../../components/toolsets/status-slot/status-slot.tsx"), "StatusSlot");

export function toolsets(session: Uses): Feature {
  const rows = [
    reportCommands(session),
    costCommands(session),
    toggleCommands(session),
    singleToolCommands(session),
    whyCommands(session),
  ];
  const command: CommandTable = {
    name: "tbox",
    description: "See, switch, group and focus tools",
    commands: rows.flat(),
    notes: ["A plus marks a toolset and a bare word a group. Any unambiguous short name works, as in +github."],
    prepare: () => {
      const { size } = session.rescan().catalog.tools;
      if (size <= LIMITS.tools) return;
      throw new Refusal(
        `${grouped(size)} tools are registered, over the limit of ${grouped(LIMITS.tools)}. ` +
          "What you switched off stays off. Disable some extensions or MCP servers to use /tbox again.",
      );
    },
  };
  return { command, ...statusSlot(slotView, session) };
}
