import { join } from "node:path";
import { createStore } from "zustand/vanilla";
import { pathToWrite } from "../../pi/write-path.ts";
import { describeRebill } from "../../store/cache.ts";
import { Refusal } from "../../util/refusal.ts";
import { listed, quoted } from "../../util/text.ts";
import {
  type CommandTable,
  type Flag,
  type Invocation,
  JSON_FLAG,
  lazyView,
  type Needs,
  type Parameter,
} from "../feature.ts";
import type { CommandTools } from "./command-tools.ts";
import { DISTRUST } from "./discovery.ts";
import { FOLDER } from "./folders.ts";
import { commandIdentity, nameProblem, toolNameOf } from "./names.ts";
import { buildReport, type Report } from "./report.ts";
import { writeStarter } from "./starter.ts";
import { OWN_TRUST, readCommandTrust } from "./trust.ts";

type Uses = Needs<"store" | "refresh">;

const commandToolsView = lazyView(() => import("../../../components/command-tools/command-tools.tsx"), "CommandTools");

const NAME: Parameter = { label: "<name>", read: (word) => word.replace(/\.toml$/i, "") };
const PROJECT: Flag = { name: "project", summary: "Write it to this project, not to the agent directory" };
const REFRESH_MS = 1_000;
const BY_USER = "by the user";

export function dynamicToolsTable(session: Uses, tools: CommandTools): CommandTable {
  const job: Parameter = {
    label: "<job>",
    read: (word) => word,
    suggest: () => tools.jobs.running.map(({ id, name }) => ({ value: id, description: name })),
  };
  return {
    name: "dynamic-tools",
    description: "See, create and trust command tools",
    notes: ["Each definition is a toolset: /tbox +<name> off makes it uncallable."],
    commands: [
      {
        syntax: [],
        flags: [JSON_FLAG],
        summary: "Show definitions, their errors and running jobs",
        run: (invocation) => show(session, tools, invocation),
      },
      {
        syntax: ["new", NAME],
        flags: [PROJECT],
        summary: "Write a commented starter definition",
        run: (invocation) => create(session, tools, invocation),
      },
      {
        syntax: ["trust"],
        summary: "Let this project's commands run",
        run: (invocation) => trust(session, tools, invocation),
      },
      { syntax: ["untrust"], summary: "Take that back", run: (invocation) => untrust(session, tools, invocation) },
      {
        syntax: ["stop", job],
        summary: "End a running job",
        run: async ({ arg, reply }) => {
          const found = tools.jobs.find(arg(job));
          if (!tools.jobs.running.includes(found)) return reply.say(`${found.id} has ended already.`);
          found.stop(BY_USER);
          await found.outcome;
          await reply.say(`Stopped ${found.id}.`);
        },
      },
    ],
  };
}

async function show(session: Uses, tools: CommandTools, { ctx, reply, has }: Invocation): Promise<void> {
  const read = async (): Promise<Report> => buildReport(await tools.sync(ctx, true), session.refresh(), tools);
  const first = await read();
  if (has(JSON_FLAG)) return reply.json(first);

  const reports = createStore(() => first);
  // A failure leaves the last report on screen. Unhandled, it would end Pi.
  const update = (): void => void read().then(reports.setState, () => {});
  const stop = (id: string): void => {
    const job = tools.jobs.running.find((running) => running.id === id);
    job?.stop(BY_USER);
    void job?.outcome.then(update);
  };
  const timer = setInterval(update, REFRESH_MS).unref();
  try {
    await reply.open(commandToolsView, { reports, stop });
  } finally {
    clearInterval(timer);
  }
}

async function create(session: Uses, tools: CommandTools, { ctx, reply, arg, has }: Invocation): Promise<void> {
  const name = arg(NAME);
  const { catalog } = session.refresh();
  const tool = toolNameOf(name);
  const isTaken = catalog.tools.has(tool) && catalog.ownerOf.get(tool)?.id !== commandIdentity(tool).id;
  const problem = nameProblem(name) ?? (isTaken ? "Another tool has that name." : undefined);
  if (problem) throw new Refusal(`Cannot create ${quoted(name)}. ${problem} Choose another name.`);

  const path = pathToWrite(ctx, has(PROJECT) ? "project" : "global", join(FOLDER, `${name}.toml`));
  const wrote = writeStarter(path, name);
  const { candidates } = await tools.sync(ctx);
  const barrier = candidates.find((candidate) => candidate.path === path)?.barrier;
  const next = barrier ? `It is not callable yet. ${barrier.reason}` : "Edit it: changes apply to the next script.";
  await reply.say(withNews(session, tools, `${wrote}\n${next}`), barrier ? "warning" : "info");
}

async function trust(session: Uses, tools: CommandTools, { ctx, reply }: Invocation): Promise<void> {
  if (readCommandTrust(ctx) === "declined") throw new Refusal(DISTRUST.declined);
  await OWN_TRUST.set(ctx.cwd, true);
  const { candidates, folders } = await tools.sync(ctx);
  const names = candidates.filter(({ scope, barrier }) => scope === "project" && !barrier).map(({ name }) => name);
  const now = names.length > 0 ? ` Loaded: ${listed(names)}.` : "";
  await reply.say(withNews(session, tools, `Trusted ${folders.project}, with any later change to it.${now}`));
}

async function untrust(session: Uses, tools: CommandTools, { ctx, reply }: Invocation): Promise<void> {
  await OWN_TRUST.set(ctx.cwd, false);
  const { folders } = await tools.sync(ctx);
  if (readCommandTrust(ctx) !== "pi") return reply.say(withNews(session, tools, `${folders.project} is not trusted.`));
  await reply.say("Pi itself trusts this project, so its commands still run. Change that with /trust.", "warning");
}

function withNews(session: Uses, { codemode }: CommandTools, text: string): string {
  const snapshot = session.refresh();
  return [text, codemode.takeNews(), describeRebill(snapshot)].filter(Boolean).join("\n");
}
