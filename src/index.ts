import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Reply, type ReplyTo } from "./bridge/reply.ts";
import { type Registry, registered } from "./commands/controls.ts";
import { slashCommandOf } from "./commands/register.ts";
import { commandTables } from "./commands/tables.ts";
import { blackbox } from "./features/blackbox/index.ts";
import { cap } from "./features/cap/index.ts";
import { commandTools } from "./features/command-tools/index.ts";
import { context } from "./features/context/index.ts";
import { defaults } from "./features/defaults/index.ts";
import { discipline } from "./features/discipline/index.ts";
import type { Feature } from "./features/feature.ts";
import { focus } from "./features/focus/index.ts";
import { fold } from "./features/fold/index.ts";
import { git } from "./features/git/index.ts";
import { groups } from "./features/groups/index.ts";
import { profiles } from "./features/profiles/index.ts";
import { reasoning } from "./features/reasoning/index.ts";
import { skills } from "./features/skills/index.ts";
import { slim } from "./features/slim/index.ts";
import { spend } from "./features/spend/index.ts";
import { suggest } from "./features/suggest/index.ts";
import { toolbox } from "./features/toolbox/index.ts";
import { toolsets } from "./features/toolsets/index.ts";
import { undo } from "./features/undo/index.ts";
import { subscribe } from "./pi/lifecycle.ts";
import { Runtime } from "./pi/runtime.ts";
import { type Session, sessionOf } from "./pi/session.ts";
import { registerSlashCommand } from "./pi/slash-command.ts";

export function install(pi: ExtensionAPI): void {
  const runtime = new Runtime(pi);
  const session = sessionOf(runtime);
  const outlet = { ...session, withholdStaleAnswer: runtime.staleAnswer.withhold };
  const replyTo: ReplyTo = (ctx, command) => new Reply(outlet, ctx, command);
  const features = featuresOf(session, replyTo);
  const commands = commandTables(features).map((table) =>
    registerSlashCommand(runtime, slashCommandOf(table, replyTo)),
  );
  subscribe(runtime, session, [...commands, ...features]);
}

/** One line a feature. Help, tabs, prompt sections and request steps follow this order, and nothing else does. */
export function featuresOf(session: Session, replyTo: ReplyTo): Feature[] {
  const registry: Registry = () => registered(features);
  const features = [
    commandTools(session),
    discipline(session),
    toolsets(session, registry),
    skills(session, registry),
    context(session, registry),
    spend(session, registry),
    undo(session),
    suggest(session),
    profiles(session, replyTo),
    git(session),
    focus(session, replyTo),
    defaults(session),
    slim(session),
    cap(session, replyTo),
    fold(session),
    reasoning(session),
    groups(session, registry),
    toolbox(session),
    blackbox(session, registry),
  ];
  return features;
}
