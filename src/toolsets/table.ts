import type { Command, CommandTable } from "../commands/command.ts";
import { LIMITS } from "../core/limits.ts";
import { Refusal } from "../core/refusal.ts";
import { grouped } from "../core/text.ts";
import type { Host } from "../host/host.ts";
import { costCommands } from "./commands/costs.ts";
import { defaultsCommands } from "./commands/defaults.ts";
import { focusCommands } from "./commands/focus.ts";
import { groupCommands } from "./commands/groups.ts";
import { reportCommands } from "./commands/reports.ts";
import { singleToolCommands } from "./commands/single-tools.ts";
import { slimCommands } from "./commands/slim.ts";
import { toggleCommands } from "./commands/toggles.ts";
import { whyCommands } from "./commands/why.ts";
import { suggestCommand } from "./suggest/command.ts";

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
