import type { ReplyTo } from "../bridge/reply.ts";
import { lazyView } from "../bridge/view.ts";
import type { SlashCommand } from "../pi/slash-command.ts";
import { messageOf, Refusal } from "../util/refusal.ts";
import { briefCommands, type CommandTable, type Invocation, type Parameter, usageOf } from "./command.ts";
import { completeArguments } from "./complete.ts";
import { isText } from "./match.ts";
import { parseCommand } from "./parse.ts";

const helpView = lazyView(() => import("../../components/common/help.tsx"), "Help");

/** Makes a table one of Pi's slash commands. */
export function slashCommandOf(table: CommandTable, replyTo: ReplyTo): SlashCommand {
  return {
    name: table.name,
    description: table.description,
    mayNameFiles: table.commands.some(({ syntax }) => syntax.some(isText)),
    complete(typed, asked) {
      try {
        return completeArguments(table, typed, asked);
      } catch {
        // Such as a corrupt groups file. Running the command names the cause.
        return [];
      }
    },
    async run(typed, ctx) {
      const line = `/${table.name} ${typed.trim()}`.trim();
      const reply = replyTo(ctx, line);
      try {
        await run({ table, ctx, reply, line }, typed);
      } catch (error) {
        await reply.fail(error instanceof Refusal ? error.message : `/${table.name} failed: ${messageOf(error)}`);
      }
    },
  };
}

async function run(call: Pick<Invocation, "table" | "ctx" | "reply" | "line">, typed: string): Promise<void> {
  const { table, reply, line } = call;
  const parsed = parseCommand(table, typed);
  if (parsed.kind === "help" && parsed.isBrief) return printBriefHelp(call);
  if (parsed.kind === "help") {
    const whole = parsed.commands.length === table.commands.length;
    const rows = parsed.commands.map((command) => ({ usage: usageOf(table.name, command), summary: command.summary }));
    const flags = [...new Set(parsed.commands.flatMap((command) => command.flags ?? []))];
    const props = { title: `/${table.name}`, rows, flags, notes: whole ? (table.notes ?? []) : [] };
    return whole ? reply.open(helpView, props) : reply.print(helpView, props);
  }
  table.prepare?.();
  const args = <Value extends string>(parameter: Parameter<Value>): Value[] =>
    (parsed.values.get(parameter) ?? []) as Value[];
  await parsed.command.run({
    ...call,
    args,
    arg: (parameter) => {
      const [value] = args(parameter);
      if (value === undefined) throw new Error(`${parameter.label} is not in the syntax of ${line}`);
      return value;
    },
    has: ({ name }) => parsed.flags.has(name),
    wordOf: ({ name }) => parsed.flagWords.get(name),
  });
}

function printBriefHelp({ table, reply }: Pick<Invocation, "table" | "reply">): Promise<void> {
  const title = `/${table.name}`;
  const rows = briefCommands(table).map((command) => ({
    usage: usageOf(table.name, { ...command, flags: [] }),
    summary: command.brief ?? "",
  }));
  const rest = { usage: `${title} help all`, summary: "Every command, and the flags" };
  return reply.print(helpView, { title, rows: [...rows, rest], flags: [], notes: table.briefNotes ?? [] });
}
