import { toolsetParameter } from "../../../commands/parameters.ts";
import { readGroupsAndProblems } from "../../../config/groups-file.ts";
import { findToolsets } from "../../../policy/names.ts";
import { messageOf, Refusal } from "../../../util/refusal.ts";
import { type Command, type Flag, type Invocation, JSON_FLAG, lazyView } from "../../feature.ts";
import { costsJson, selectCosts } from "../costs.ts";
import { setTool, setToolset, toggleTool } from "../list-intents.ts";
import { flatten, selectListing } from "../listing.ts";
import type { Uses } from "../needs.ts";
import { type StoredGroups, selectStatus } from "../status.ts";

const descriptionView = lazyView(() => import("../../../../components/toolsets/why/description.tsx"), "Description");
const listView = lazyView(() => import("../../../../components/toolsets/list/list-panel.tsx"), "ListPanel");
const overviewView = lazyView(() => import("../../../../components/toolsets/status-slot/overview.tsx"), "Overview");
const charsView = lazyView(() => import("../../../../components/toolsets/cost/chars-panel.tsx"), "CharsPanel");
const statusView = lazyView(() => import("../../../../components/toolsets/cost/status-panel.tsx"), "StatusPanel");

const FLAT: Flag = { name: "flat", summary: "One row a tool, with no grouping" };
const ACTIVE: Flag = { name: "active", summary: "Only tools that are active" };
const INACTIVE: Flag = { name: "inactive", summary: "Only tools that are not" };

export function reportCommands(session: Uses): Command[] {
  const toolset = toolsetParameter(session);
  return [
    {
      syntax: [],
      summary: "Show the current state and the first steps",
      run: async ({ ctx, reply }) => {
        await session.awaitServers(ctx);
        await reply.print(overviewView, {});
      },
    },
    {
      syntax: ["list"],
      flags: [FLAT, ACTIVE, INACTIVE, JSON_FLAG],
      summary: "Browse, search and switch every tool",
      run: (invocation) => list(session, invocation),
    },
    {
      syntax: [toolset],
      summary: "Describe a toolset",
      run: async ({ ctx, reply, arg }) => {
        await session.awaitServers(ctx);
        for (const found of findToolsets(session.store.getState().catalog, arg(toolset))) {
          await reply.print(descriptionView, { toolset: found });
        }
      },
    },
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

async function list(session: Uses, { ctx, reply, has }: Invocation): Promise<void> {
  if (has(ACTIVE) && has(INACTIVE))
    throw new Refusal("--active and --inactive exclude each other. Give one, or neither for all tools.");
  const filter = has(ACTIVE) ? "active" : has(INACTIVE) ? "inactive" : undefined;
  await session.awaitServers(ctx);
  if (has(JSON_FLAG)) {
    const listing = selectListing(session.store.getState(), filter);
    return reply.json(has(FLAT) ? { tools: flatten(listing), ...listing } : listing);
  }
  const intents = {
    setToolset: setToolset.bind(null, session),
    toggleTool: toggleTool.bind(null, session),
    setTool: setTool.bind(null, session),
  };
  return reply.open(listView, { flat: has(FLAT), filter, intents });
}

function storedGroups(): StoredGroups {
  try {
    return readGroupsAndProblems();
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
