import type { Parameter } from "../../../commands/command.ts";
import { toolsetParameter } from "../../../commands/parameters.ts";
import { readGroupsAndProblems } from "../../../config/groups-file.ts";
import { findToolsets, shortNames } from "../../../policy/names.ts";
import { messageOf, Refusal } from "../../../util/refusal.ts";
import { type Call, type Command, type Flag, type Invocation, JSON_FLAG, lazyView, type Needs } from "../../feature.ts";
import { costsJson, selectCosts } from "../costs.ts";
import { flatten, narrowedTo, selectListing } from "../listing.ts";
import type { OpenScreen } from "../screen/open.ts";
import { type StoredGroups, selectStatus } from "../status.ts";

type Uses = Needs<"store" | "refresh" | "awaitServers">;

const descriptionView = lazyView(() => import("../../../../components/toolsets/why/description.tsx"), "Description");
const listView = lazyView(() => import("../../../../components/toolsets/list/list-text.tsx"), "ListText");
const overviewView = lazyView(() => import("../../../../components/toolsets/status-slot/overview.tsx"), "Overview");
const charsView = lazyView(() => import("../../../../components/toolsets/cost/chars-panel.tsx"), "CharsPanel");
const statusView = lazyView(() => import("../../../../components/toolsets/cost/status-panel.tsx"), "StatusPanel");

const FLAT: Flag = { name: "flat", summary: "One row a tool, with no grouping" };
const ACTIVE: Flag = { name: "active", summary: "Only tools that are active" };
const INACTIVE: Flag = { name: "inactive", summary: "Only tools that are not" };

export function reportCommands(session: Uses, openScreen: OpenScreen): Command[] {
  const toolset = toolsetParameter(session);
  const subject: Parameter = {
    label: "<name>",
    read: (word) => word,
    suggest: () => [...shortNames(session.refresh().catalog).values()].map((value) => ({ value })),
  };
  return [
    {
      syntax: [],
      summary: "Open the screen: see what it all costs, and switch it",
      brief: "See what it all costs, and switch it",
      run: async (invocation) => {
        const { ctx, reply } = invocation;
        if (ctx.mode === "tui") return openScreen(invocation, {});
        await session.awaitServers(ctx);
        await reply.print(overviewView, {});
      },
    },
    {
      syntax: ["list"],
      flags: [FLAT, ACTIVE, INACTIVE, JSON_FLAG],
      summary: "Browse, search and switch every tool",
      run: (invocation) => list(session, invocation, openScreen),
    },
    {
      syntax: ["list", subject],
      flags: [FLAT, ACTIVE, INACTIVE, JSON_FLAG],
      summary: "The same for a toolset, or the tools with that in their names",
      run: (invocation) => list(session, invocation, openScreen, invocation.arg(subject).replace(/^\+/, "")),
    },
    {
      syntax: [toolset],
      summary: "Describe a toolset",
      run: (invocation) => describeToolsets(session, invocation, invocation.arg(toolset)),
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

export async function describeToolsets(session: Uses, { ctx, reply }: Call, word: string): Promise<void> {
  await session.awaitServers(ctx);
  for (const toolset of findToolsets(session.store.getState().catalog, word))
    await reply.print(descriptionView, { toolset });
}

async function list(session: Uses, invocation: Invocation, openScreen: OpenScreen, query = ""): Promise<void> {
  const { ctx, reply, has } = invocation;
  if (has(ACTIVE) && has(INACTIVE))
    throw new Refusal("--active and --inactive exclude each other. Give one, or neither for all tools.");
  const filter = has(ACTIVE) ? "active" : has(INACTIVE) ? "inactive" : undefined;
  await session.awaitServers(ctx);
  if (ctx.mode === "tui" && !has(JSON_FLAG)) return openScreen(invocation, { flat: has(FLAT), filter, query });
  const snapshot = session.store.getState();
  const listing = narrowedTo(selectListing(snapshot, filter), snapshot.catalog, query);
  if (has(JSON_FLAG)) return reply.json(has(FLAT) ? { tools: flatten(listing), ...listing } : listing);
  return reply.print(listView, { listing, flat: has(FLAT), filter });
}

function storedGroups(): StoredGroups {
  try {
    return readGroupsAndProblems();
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
