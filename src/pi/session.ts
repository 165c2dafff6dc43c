import type { ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { KeyId } from "@earendil-works/pi-tui";
import { updateJsonFile } from "../config/update-json-file.ts";
import type { ScriptSection } from "../cost/script-section.ts";
import type { OwnToolRole } from "../policy/catalog.ts";
import type { Entry } from "../policy/entries.ts";
import type { Scope } from "../policy/pins.ts";
import type { Plan } from "../policy/plan.ts";
import type { Tool } from "../policy/tool.ts";
import type { Snapshot, SnapshotStore } from "../store/snapshot.ts";
import { subagentRefusal } from "../store/warnings.ts";
import type { JsonObject } from "../util/json.ts";
import { Refusal } from "../util/refusal.ts";
import { type Activation, createActivation } from "./activation.ts";
import { readTools } from "./catalog-reader.ts";
import { type CommitOptions, commit, type Receipt } from "./commit.ts";
import { awaitServers } from "./mcp-servers.ts";
import type { Reconciler } from "./reconciler.ts";
import { retryRun } from "./retry-run.ts";
import type { Runtime } from "./runtime.ts";
import { registerQuietly } from "./workarounds/quiet-registration.ts";
import { pathToWrite } from "./write-path.ts";

/** What a feature asks for, by name, of the functions below. */
export type Needs<Name extends keyof Session> = Pick<Session, Name>;
export type Session = ReturnType<typeof sessionOf>;

export function sessionOf(runtime: Runtime) {
  const { pi, catalogs, writer, refreshSoon } = runtime;
  const store: SnapshotStore = runtime.store;
  const running = (): Reconciler => {
    if (!runtime.reconciler) throw new Refusal("The session has ended or is reloading. Run the command again.");
    return runtime.reconciler;
  };
  const refresh = (): Snapshot => {
    runtime.reconciler?.reconcile();
    return store.getState();
  };
  const refuseInSubagent = (): void => {
    const { parentPid } = running().reader;
    if (parentPid) throw subagentRefusal(parentPid);
  };
  return {
    store,
    /** Looks at Pi again, enforces, and returns the result. */
    refresh,
    /** Safe from anywhere, also from inside Pi's rendering. */
    refreshSoon,
    refuseInSubagent,
    /** Has the views drawn again, after a change of the branch that moves no tool. */
    redraw: (): void => runtime.store.setState({}),
    /** Like `refresh`, and also finds MCP servers that were configured since the session started. */
    rescan(): Snapshot {
      runtime.reconciler?.reader.rereadServers();
      return refresh();
    },
    /** The only way to change what the model sees. Throws the planner's refusal, having written nothing. */
    commit(plan: Plan | Refusal, options: CommitOptions): Receipt {
      refuseInSubagent();
      if (plan instanceof Refusal) throw plan;
      return commit(runtime, running(), plan, options);
    },
    /** Edits one of Pi's settings files. The snapshot's `options` follow; pins wait for a commit that rereads them. */
    async updateSettings(scope: Scope, edit: (settings: JsonObject) => JsonObject): Promise<void> {
      refuseInSubagent();
      await updateJsonFile(pathToWrite(running().reader.ctx, scope), edit);
      runtime.reconciler?.reader.rereadSettings(scope === "global" ? edit : undefined);
      refresh();
    },
    /** For a command that goes by what the user may just have written there. Pins hold still. */
    rereadSettings(): Snapshot {
      running().reader.rereadSettings();
      return refresh();
    },

    /** Pi reads its shortcuts once every extension has started, so this is for `onStart`. */
    addShortcut: (key: KeyId, description: string, handler: (ctx: ExtensionContext) => Promise<void>): void =>
      pi.registerShortcut(key, { description, handler }),

    /** A one-shot report would otherwise be written before the MCP servers have connected. */
    async awaitServers({ mode }: ExtensionContext): Promise<void> {
      if (mode === "print" || mode === "json") await awaitServers(pi, refresh, runtime.serversDeadline);
    },
    /** Registers or replaces tools of ours, and wakes no other. */
    registerTools(tools: readonly { readonly tool: ToolDefinition; readonly role: OwnToolRole }[]): void {
      const names = tools.map(({ tool }) => tool.name);
      registerQuietly(writer, names, () => {
        for (const { tool, role } of tools) catalogs.registerOwnTool(tool, role);
      });
    },
    /** For a tool of ours that was edited in place, of which Pi says nothing. */
    noticeToolEdit(): void {
      catalogs.invalidate();
      refreshSoon();
    },
    /** For a note on the branch that changes no tool. */
    appendEntry: ({ customType, data }: Entry): void => pi.appendEntry(customType, data),
    /** Runs an on-demand tool from inside a tool of ours, and changes no request. */
    callUndeclared: runtime.undeclaredCalls.run.bind(runtime.undeclaredCalls),

    /** For `onTurnEnd`, once a run has failed. */
    retryRun: (): void => retryRun(pi),
    /** For the `prepareLoadout` of `toolbox`, which must work while the anchor is away. */
    standIn: runtime.standIn.bind(runtime),

    activationFor: (feature: string): Activation => createActivation(runtime, feature),
    /** Counts a section of the prompt towards the cost of the tools that it lists. */
    priceSection: (section: ScriptSection): void => runtime.meter.noticeSection(section),
    lastRequest: runtime.lastRequest.tools,
    /** The branch's bill and its results, kept up as it grows. */
    books: runtime.meter.books,
    activeTools: (): readonly string[] => writer.active(),
    allTools: (): readonly Tool[] => readTools(pi),
    flag: (name: string): unknown => pi.getFlag(name),
    sessionDir: (): string | undefined => pi.getSettings().sessionDir,
  };
}
