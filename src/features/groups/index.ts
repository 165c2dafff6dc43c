import { wordMeant } from "../../commands/command.ts";
import { replyWithEffect } from "../../commands/effect.ts";
import { groupParameter, STATE } from "../../commands/parameters.ts";
import { describeToggle } from "../../commands/receipt.ts";
import { readGroup, readGroupIfAny, readGroups, readGroupsAndProblems, removeGroup } from "../../config/groups-file.ts";
import { emptyGroupRefusal, membersOf } from "../../policy/groups.ts";
import { matching, shortNames } from "../../policy/names.ts";
import { planToggle } from "../../policy/plans/toggle.ts";
import { canBe } from "../../policy/toolset.ts";
import { summarizeGroup } from "../../store/groups.ts";
import { Refusal } from "../../util/refusal.ts";
import { labelled, listed, quoted } from "../../util/text.ts";
import {
  type Command,
  type Feature,
  type Invocation,
  JSON_FLAG,
  lazyView,
  type Needs,
  type Registry,
} from "../feature.ts";
import { groupEditCommands } from "./edit-commands.ts";

type Uses = Needs<"store" | "refresh" | "commit" | "refuseInSubagent" | "awaitServers">;

const groupDetailView = lazyView(() => import("../../../components/groups/group-detail.tsx"), "GroupDetail");
const groupListView = lazyView(() => import("../../../components/groups/group-list.tsx"), "GroupList");

export function groups(session: Uses, registry: Registry): Feature {
  const bare = groupParameter();
  const name = groupParameter("<name>");
  const tbox: Command[] = [
    {
      syntax: ["group", "list"],
      flags: [JSON_FLAG],
      summary: "List your groups with their toolsets",
      run: (invocation) => list(session, invocation),
    },
    {
      syntax: ["group", name],
      flags: [JSON_FLAG],
      summary: "Describe a group",
      run: (invocation) => describe(session, invocation, invocation.arg(name)),
    },
    ...groupEditCommands(session, name),
    {
      syntax: ["group", name, "remove"],
      summary: "Delete a group",
      run: (invocation) => remove(session, invocation, invocation.arg(name)),
    },
    {
      syntax: ["group", name, STATE],
      summary: "Switch a group, whatever its name",
      run: (invocation) => switchGroup(session, invocation, invocation.arg(name)),
    },
    {
      syntax: [bare, STATE],
      summary: "Switch a group, or the toolset of that name",
      run: (invocation) => {
        const word = invocation.arg(bare);
        const { switchToolsets } = registry().actions;
        refuseSingle(session, word, invocation.arg(STATE));
        return switchToolsets && isToolset(session, word)
          ? switchToolsets(invocation, [word], invocation.arg(STATE))
          : switchGroup(session, invocation, word);
      },
    },
    {
      syntax: [bare],
      summary: "Describe a group, or the toolset of that name",
      run: (invocation) => {
        const word = invocation.arg(bare);
        const { describeToolsets } = registry().actions;
        if (describeToolsets && isToolset(session, word)) return describeToolsets(invocation, word);
        if (readGroupIfAny(word)) return describe(session, invocation, word);
        refuseSingle(session, word, "on|off");
        const near = wordMeant(word, invocation.table.commands, [
          ...readGroups().keys(),
          ...shortNames(session.store.getState().catalog).values(),
        ]);
        throw new Refusal(
          `Unknown command ${quoted(word)}. Did you mean /tbox ${near}? /tbox help all lists every command.`,
        );
      },
    },
  ];
  return { tbox };
}

/** A group has the first claim on a bare word. */
function isToolset(session: Uses, word: string): boolean {
  return matching([...session.store.getState().catalog.toolsets.values()], word).length > 0 && !readGroupIfAny(word);
}

/** A bare word that names a tool or a skill, and nothing else, was meant for another command. */
function refuseSingle(session: Uses, word: string, state: string): void {
  const { catalog, skills } = session.store.getState();
  const kind = catalog.tools.has(word) ? "tool" : skills.some(({ name }) => name === word) && "skill";
  if (!kind || isToolset(session, word) || readGroupIfAny(word)) return;
  throw new Refusal(`${word} is a single ${kind}, which /tbox ${kind} ${word} ${state} switches.`);
}

async function list(session: Uses, { ctx, reply, has }: Invocation): Promise<void> {
  const { groups: stored, problems } = readGroupsAndProblems();
  await session.awaitServers(ctx);
  const report = {
    groups: [...stored].map(([name, ids]) => summarizeGroup(session.store.getState(), name, ids)),
    problems,
  };
  return has(JSON_FLAG) ? reply.json(report) : reply.print(groupListView, report);
}

async function describe(session: Uses, { ctx, reply, has }: Invocation, name: string): Promise<void> {
  const ids = readGroup(name);
  await session.awaitServers(ctx);
  const group = summarizeGroup(session.store.getState(), name, ids);
  return has(JSON_FLAG) ? reply.json(group) : reply.print(groupDetailView, { group });
}

async function remove(session: Uses, { reply }: Invocation, name: string): Promise<void> {
  session.refuseInSubagent();
  const ids = readGroup(name);
  await removeGroup(name);
  const held = ids.length > 0 ? ` It held ${listed(ids, 20)}.` : "";
  return reply.say(`Removed the group ${name}.${held} No tool was switched.`);
}

function switchGroup(session: Uses, invocation: Invocation, name: string): Promise<void> {
  const state = invocation.arg(STATE);
  const ids = readGroup(name);
  if (ids.length === 0) throw emptyGroupRefusal(name);
  const { installed, missing } = membersOf(session.store.getState().catalog, ids);
  const missingNote = labelled("Missing here", missing);
  if (installed.length === 0) throw new Refusal(`No toolset of the group ${name} is installed. ${missingNote}`);
  const switched = installed.filter((toolset) => canBe(toolset, state));
  if (switched.length === 0) {
    throw new Refusal(`The group ${name} has only command tools, which cost nothing until called. Use on or off.`);
  }
  const receipt = session.commit(planToggle(session.store.getState(), switched, state), { command: invocation.line });
  return replyWithEffect(invocation, receipt, [...describeToggle(receipt, switched, state), missingNote]);
}
