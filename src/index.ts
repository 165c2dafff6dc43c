import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Reply, type ReplyTo } from "./bridge/reply.ts";
import { slashCommandOf } from "./commands/register.ts";
import { commandTables } from "./commands/tables.ts";
import { blackbox } from "./features/blackbox/index.ts";
import { cap } from "./features/cap/index.ts";
import { commandTools } from "./features/command-tools/index.ts";
import { defaults } from "./features/defaults/index.ts";
import { discipline } from "./features/discipline/index.ts";
import type { Feature } from "./features/feature.ts";
import { focus } from "./features/focus/index.ts";
import { fold } from "./features/fold/index.ts";
import { groups } from "./features/groups/index.ts";
import { profiles } from "./features/profiles/index.ts";
import { reasoning } from "./features/reasoning/index.ts";
import { slim } from "./features/slim/index.ts";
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

/** One line a feature. Help, prompt sections and request steps follow this order, and nothing else does. */
export function featuresOf(session: Session, replyTo: ReplyTo): Feature[] {
  const { store, refresh, rescan, refreshSoon, commit, refuseInSubagent, updateSettings, awaitServers } = session;
  const { appendEntry, registerTools, noticeToolEdit, activationFor, priceSection } = session;
  const {
    books,
    retryRun,
    rereadSettings,
    addShortcut,
    callUndeclared,
    standIn,
    lastRequest,
    activeTools,
    allTools,
    flag,
    sessionDir,
  } = session;
  return [
    commandTools({ store, refresh, registerTools, activationFor, priceSection, activeTools, allTools }),
    discipline({ store, refresh, updateSettings, activationFor, activeTools }),
    toolsets({
      store,
      refresh,
      rescan,
      refreshSoon,
      commit,
      awaitServers,
      lastRequest,
      books,
      activeTools,
      rereadSettings,
    }),
    undo({ store, commit, refuseInSubagent }),
    suggest({ store, refresh, commit, awaitServers, sessionDir }),
    profiles(
      {
        store,
        refresh,
        rescan,
        commit,
        refuseInSubagent,
        updateSettings,
        rereadSettings,
        awaitServers,
        addShortcut,
        flag,
      },
      replyTo,
    ),
    focus({ store, refresh, rescan, commit, refuseInSubagent, flag, rereadSettings }, replyTo),
    defaults({ store, commit, refuseInSubagent, updateSettings, rereadSettings }),
    slim({ store, updateSettings, awaitServers }),
    cap(session, replyTo),
    fold(session),
    reasoning({ store, books, retryRun, appendEntry }),
    groups({ store, refresh, commit, refuseInSubagent, awaitServers }),
    toolbox({
      store,
      refresh,
      rescan,
      refreshSoon,
      commit,
      refuseInSubagent,
      awaitServers,
      noticeToolEdit,
      callUndeclared,
      standIn,
      lastRequest,
    }),
    blackbox({ books, store, refresh, appendEntry }),
  ];
}
