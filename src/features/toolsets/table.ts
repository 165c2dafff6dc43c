import type { Command, CommandTable } from "../../commands/command.ts";
import type { Host } from "../../pi/host.ts";
import { LIMITS } from "../../policy/limits.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped } from "../../util/text.ts";
import { defaultsCommands } from "../defaults/index.ts";
import { focusCommands } from "../focus/index.ts";
import { groupCommands } from "../groups/index.ts";
import { slimCommands } from "../slim/index.ts";
import { suggestCommand } from "../suggest/index.ts";
import { costCommands } from "./commands/costs.ts";
import { reportCommands } from "./commands/reports.ts";
import { singleToolCommands } from "./commands/single-tools.ts";
import { toggleCommands } from "./commands/toggles.ts";
import { whyCommands } from "./commands/why.ts";

export function tboxTable(host: Host): CommandTable {
  const commands: Command[] = [
    ...reportCommands(host),
    ...costCommands(host),
    ...toggleCommands(host),
    ...singleToolCommands(host),
    ...whyCommands(host),
    suggestCommand(host),
    ...focusCommands(host),
    ...defaultsCommands(host),
    ...slimCommands(host),
  ];
  return {
    name: "tbox",
    description: "See, switch, group and focus tools",
    commands: [...commands, ...groupCommands(host, commands)],
    notes: ["A plus marks a toolset and a bare word a group. Any unambiguous short name works, as in +github."],
    prepare: () => {
      const { size } = host.rescan().catalog.tools;
      if (size <= LIMITS.tools) return;
      throw new Refusal(
        `${grouped(size)} tools are registered, over the limit of ${grouped(LIMITS.tools)}. ` +
          "What you switched off stays off. Disable some extensions or MCP servers to use /tbox again.",
      );
    },
  };
}
