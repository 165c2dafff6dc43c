import { lazyView } from "../../bridge/view.ts";
import { type Command, commandWords, type Invocation, JSON_FLAG, type Parameter } from "../../commands/command.ts";
import { groupParameter, STATE } from "../../commands/parameters.ts";
import { toggle } from "../../commands/toggle.ts";
import { readGroup, readGroupsAndProblems, removeGroup } from "../../config/groups-file.ts";
import type { Host } from "../../pi/host.ts";
import { emptyGroupRefusal, membersOf } from "../../policy/groups.ts";
import { canBe } from "../../policy/toolset.ts";
import { summarizeGroup } from "../../store/groups.ts";
import { Refusal } from "../../util/refusal.ts";
import { listed } from "../../util/text.ts";
import { groupEditCommands } from "./edit-commands.ts";
import { reservedWords } from "./reserved-words.ts";

const groupDetailView = lazyView(() => import("../../../components/groups/group-detail.tsx"), "GroupDetail");
const groupListView = lazyView(() => import("../../../components/groups/group-list.tsx"), "GroupList");

/** These go after `others`, the rest of the table: the last row takes any word that starts no command. */
export function groupCommands(host: Host, others: readonly Command[]): Command[] {
  const name = groupParameter("<name>");
  const named: Command[] = [
    {
      syntax: ["group", "list"],
      flags: [JSON_FLAG],
      summary: "List your groups with their toolsets",
      run: (invocation) => list(host, invocation),
    },
    {
      syntax: ["group", name],
      flags: [JSON_FLAG],
      summary: "Describe a group",
      run: (invocation) => describe(host, invocation, invocation.arg(name)),
    },
    ...groupEditCommands(host, name, reservedWords(others)),
    {
      syntax: ["group", name, "remove"],
      summary: "Delete a group",
      run: (invocation) => remove(host, invocation, invocation.arg(name)),
    },
    {
      syntax: ["group", name, STATE],
      summary: "Switch a group, whatever its name",
      run: (invocation) => switchGroup(host, invocation, invocation.arg(name)),
    },
  ];
  const bare = except(groupParameter(), commandWords([...others, ...named]));
  return [
    ...named,
    {
      syntax: [bare, STATE],
      summary: "Switch every toolset of a group",
      run: (invocation) => switchGroup(host, invocation, invocation.arg(bare)),
    },
  ];
}

function except(parameter: Parameter, words: ReadonlySet<string>): Parameter {
  return { ...parameter, read: (word) => (words.has(word.toLowerCase()) ? undefined : parameter.read(word)) };
}

async function list(host: Host, { ctx, reply, has }: Invocation): Promise<void> {
  const { groups: stored, problems } = readGroupsAndProblems();
  await host.awaitServers(ctx);
  const groups = [...stored].map(([name, ids]) => summarizeGroup(host.store.getState(), name, ids));
  return has(JSON_FLAG) ? reply.json({ groups, problems }) : reply.print(groupListView, { groups, problems });
}

async function describe(host: Host, { ctx, reply, has }: Invocation, name: string): Promise<void> {
  const ids = readGroup(name);
  await host.awaitServers(ctx);
  const group = summarizeGroup(host.store.getState(), name, ids);
  return has(JSON_FLAG) ? reply.json(group) : reply.print(groupDetailView, { group });
}

async function remove(host: Host, { reply }: Invocation, name: string): Promise<void> {
  host.refuseInSubagent();
  const ids = readGroup(name);
  await removeGroup(name);
  const held = ids.length > 0 ? ` It held ${listed(ids, 20)}.` : "";
  return reply.say(`Removed the group ${name}.${held} No tool was switched.`);
}

function switchGroup(host: Host, invocation: Invocation, name: string): Promise<void> {
  const state = invocation.arg(STATE);
  const ids = readGroup(name);
  if (ids.length === 0) throw emptyGroupRefusal(name);
  const { installed, missing } = membersOf(host.store.getState().catalog, ids);
  const missingNote = missing.length > 0 ? `Missing here: ${listed(missing)}` : "";
  if (installed.length === 0) throw new Refusal(`No toolset of the group ${name} is installed. ${missingNote}`);
  const switched = installed.filter((toolset) => canBe(toolset, state));
  if (switched.length === 0) {
    throw new Refusal(`The group ${name} has only command tools, which cost nothing until called. Use on or off.`);
  }
  return toggle(host, invocation, switched, state, [missingNote]);
}
