import { lazyView } from "../../../bridge/view.ts";
import { type Command, type Flag, type Invocation, JSON_FLAG } from "../../../commands/command.ts";
import { toolsetParameter } from "../../../commands/parameters.ts";
import type { Needs } from "../../../pi/session.ts";
import { findToolsets } from "../../../policy/names.ts";
import { Refusal } from "../../../util/refusal.ts";
import { setToolset, toggleTool } from "../list-intents.ts";
import { flatten, selectListing } from "../listing.ts";

type Uses = Needs<"store" | "refresh" | "commit" | "awaitServers">;

const descriptionView = lazyView(() => import("../../../../components/toolsets/why/description.tsx"), "Description");
const listView = lazyView(() => import("../../../../components/toolsets/list/list-panel.tsx"), "ListPanel");
const overviewView = lazyView(() => import("../../../../components/toolsets/status-slot/overview.tsx"), "Overview");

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
  return reply.open(listView, {
    flat: has(FLAT),
    filter,
    intents: {
      setToolset: (id, state) => setToolset(session, id, state),
      toggleTool: (name) => toggleTool(session, name),
    },
  });
}
