import { toolsetParameter } from "../../commands/parameters.ts";
import { readGroup, readGroupIfAny, updateGroup } from "../../config/groups-file.ts";
import type { Catalog } from "../../policy/catalog.ts";
import { membersOf } from "../../policy/groups.ts";
import { findToolsets } from "../../policy/names.ts";
import { Refusal } from "../../util/refusal.ts";
import { labelled, plural } from "../../util/text.ts";
import { type Command, type Invocation, lazyView, type Needs, type Parameter } from "../feature.ts";
import { editBetween, editGroup, type GroupEdit, selectionOf } from "./group-edit.ts";
import { refuseNewName, reservedWords } from "./new-name.ts";

type Uses = Needs<"store" | "refresh" | "refuseInSubagent">;

const pickerView = lazyView(() => import("../../../components/groups/picker.tsx"), "Picker");

type Ids = readonly string[];

export function groupEditCommands(session: Uses, group: Parameter): Command[] {
  const toolsets = { ...toolsetParameter(session), takes: "many" } as const;
  const openOrCreate = ({ arg, table }: Invocation): Ids | undefined => {
    const name = arg(group);
    session.refuseInSubagent();
    const ids = readGroupIfAny(name);
    const refusal = ids ? undefined : refuseNewName(name, reservedWords(table.commands));
    if (refusal) throw refusal;
    return ids;
  };
  return [
    {
      syntax: ["group", group, "edit"],
      summary: "Pick a group's toolsets, or make a new group",
      run: (invocation) => pick(session, invocation, invocation.arg(group), openOrCreate(invocation)),
    },
    {
      syntax: ["group", group, "add", toolsets],
      summary: "Add toolsets and what they require",
      run: async (invocation) => {
        const { arg, args, reply } = invocation;
        openOrCreate(invocation);
        const add = args(toolsets).flatMap((word) => idsNamed(session.store.getState().catalog, word));
        return reply.say(await save(session, arg(group), { add }));
      },
    },
    {
      syntax: ["group", group, "drop", toolsets],
      summary: "Drop toolsets and what requires them",
      run: async ({ arg, args, reply }) => {
        session.refuseInSubagent();
        const { catalog } = session.store.getState();
        const { missing } = membersOf(catalog, readGroup(arg(group)));
        const drop = args(toolsets).flatMap((word) =>
          missing.includes(word.slice(1)) ? word.slice(1) : idsNamed(catalog, word),
        );
        return reply.say(await save(session, arg(group), { drop }));
      },
    },
  ];
}

function idsNamed(catalog: Catalog, word: string): string[] {
  return findToolsets(catalog, word).map(({ id }) => id);
}

async function pick(session: Uses, { ctx, reply }: Invocation, name: string, stored?: Ids): Promise<void> {
  if (ctx.mode !== "tui") {
    throw new Refusal(
      `The picker needs Pi's interactive terminal. Here, use /tbox group ${name} add +<toolset>… ` +
        `and /tbox group ${name} drop +<toolset>…`,
    );
  }
  // The picker can be closed while a save waits for the lock, so the outcome is told from here.
  let saving: Promise<string> | undefined;
  const onSave = (edit: GroupEdit): Promise<string> => {
    saving = save(session, name, edit, stored);
    return saving;
  };
  await reply.open(pickerView, { name, stored, onSave });
  return reply.say((await saving) ?? `Cancelled: the group ${name} was not ${stored ? "changed" : "created"}.`);
}

/** Returns the reply. `opened` stands in for a group that another process removed while it was being edited. */
async function save(session: Uses, name: string, edit: GroupEdit, opened: Ids = []): Promise<string> {
  const { catalog } = session.store.getState();
  let lines: string[] = [];
  await updateGroup(name, (stored) => {
    const { ids, pulled, pushed } = editGroup(catalog, stored ?? opened, edit);
    const { add, drop } = editBetween(catalog, stored ?? [], ids);
    const named = (all: Ids, cascaded: Ids): string[] => [...new Set(all).difference(new Set(cascaded))];
    const size = plural(selectionOf(catalog, ids).size, "toolset");
    const outcome = add.length + drop.length > 0 ? "Saved" : "No change to";
    lines = [
      `${stored ? outcome : "Created"} the group ${name} (${size}).`,
      labelled("Added", named(add, pulled)),
      labelled("Also added (required)", pulled),
      labelled("Dropped", named(drop, pushed)),
      labelled("Also dropped (they require it)", pushed),
      labelled("Not in it", named(edit.drop ?? [], drop)),
      labelled("Missing here, and kept", membersOf(catalog, ids).missing),
    ];
    return ids;
  });
  return lines.filter(Boolean).join("\n");
}
