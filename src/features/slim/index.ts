import type { Command } from "../../commands/command.ts";
import { SWITCH } from "../../commands/command.ts";
import { isSlim } from "../../cost/lean-schema.ts";
import type { Host } from "../../pi/host.ts";
import { describeRebill } from "../../store/cache-notes.ts";
import { objectIn } from "../../util/json.ts";
import { describeSlim, selectSlim } from "./saving.ts";

export function slimCommands(host: Host): Command[] {
  return [
    {
      syntax: ["slim", SWITCH],
      summary: "Leave unused parts of schemas out of requests",
      run: async ({ ctx, reply, arg }) => {
        const word = arg(SWITCH);
        await host.updateSettings("global", (settings) => ({
          ...settings,
          tbox: { ...objectIn(settings.tbox), slim: word === "on" },
        }));
        await host.awaitServers(ctx);
        const snapshot = host.store.getState();
        const changed = snapshot.history().wasSlim !== isSlim(snapshot.options);
        const lines = [
          `Saved in your global settings. Slim is ${describeSlim(selectSlim(snapshot))}.`,
          changed ? describeRebill(snapshot) : "",
        ];
        await reply.say(lines.filter(Boolean).join("\n"));
      },
    },
  ];
}
