import { lazyView } from "../../../bridge/view.ts";
import { type Command, JSON_FLAG } from "../../../commands/command.ts";
import { readGroups } from "../../../config/groups-file.ts";
import type { Needs } from "../../../pi/session.ts";
import { messageOf } from "../../../util/refusal.ts";
import { costsJson, selectCosts } from "../costs.ts";
import { type StoredGroups, selectStatus } from "../status.ts";

const charsView = lazyView(() => import("../../../../components/toolsets/cost/chars-panel.tsx"), "CharsPanel");
const statusView = lazyView(() => import("../../../../components/toolsets/cost/status-panel.tsx"), "StatusPanel");

export function costCommands(session: Needs<"store" | "awaitServers">): Command[] {
  return [
    {
      syntax: ["chars"],
      flags: [JSON_FLAG],
      summary: "Rank toolsets by what they cost in each request",
      run: async ({ ctx, reply, has }) => {
        await session.awaitServers(ctx);
        await (has(JSON_FLAG)
          ? reply.json(costsJson(selectCosts(session.store.getState())))
          : reply.open(charsView, {}));
      },
    },
    {
      syntax: ["status"],
      flags: [JSON_FLAG],
      summary: "Show toolsets, groups, focus, rules and cost",
      run: async ({ ctx, reply, has }) => {
        await session.awaitServers(ctx);
        const stored = storedGroups();
        if (has(JSON_FLAG)) return reply.json(costsJson(selectStatus(session.store.getState(), stored)));
        return reply.open(statusView, { stored });
      },
    },
  ];
}

function storedGroups(): StoredGroups {
  try {
    return { groups: readGroups() };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
