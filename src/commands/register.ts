import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { Reply } from "../bridge/reply.ts";
import { lazyView } from "../bridge/view.ts";
import type { Host } from "../pi/host.ts";
import { argumentsBeforeFiles } from "../pi/workarounds/tab-key.ts";
import { messageOf, Refusal } from "../util/refusal.ts";
import { type CommandTable, type Parameter, usageOf } from "./command.ts";
import { completeArguments } from "./complete.ts";
import { parseCommand } from "./parse.ts";

const helpView = lazyView(() => import("../../components/common/help.tsx"), "Help");

/** Makes a table one of Pi's slash commands. */
export function registerCommandTable(host: Host, table: CommandTable): void {
  const complete = (typed: string, asked: boolean): AutocompleteItem[] => {
    try {
      return completeArguments(table, typed, asked);
    } catch {
      // Such as a corrupt groups file. Running the command names the cause.
      return [];
    }
  };
  host.pi.registerCommand(table.name, {
    description: table.description,
    getArgumentCompletions: (typed) => complete(typed, false),
    handler: async (typed, ctx) => {
      const line = `/${table.name} ${typed.trim()}`.trim();
      const reply = new Reply(host.pi, ctx, host.store, line);
      try {
        host.meter.noticePrompt(ctx.getSystemPromptOptions());
        await run(table, typed, ctx, reply, line);
      } catch (error) {
        await reply.fail(error instanceof Refusal ? error.message : `/${table.name} failed: ${messageOf(error)}`);
      }
    },
  });
  host.pi.on("session_start", (_event, { mode, ui }) => {
    if (mode !== "tui") return;
    ui.addAutocompleteProvider((current) => argumentsBeforeFiles(table, (typed) => complete(typed, true), current));
  });
}

async function run(
  table: CommandTable,
  typed: string,
  ctx: ExtensionCommandContext,
  reply: Reply,
  line: string,
): Promise<void> {
  const parsed = parseCommand(table, typed);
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
    ctx,
    reply,
    line,
    args,
    arg: (parameter) => {
      const [value] = args(parameter);
      if (value === undefined) throw new Error(`${parameter.label} is not in the syntax of ${line}`);
      return value;
    },
    has: ({ name }) => parsed.flags.has(name),
  });
}
