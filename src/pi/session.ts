import type { ExtensionAPI, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { configPath } from "../config/settings.ts";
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
import { awaitServers } from "./await-servers.ts";
import { type CommitOptions, commit, type Receipt } from "./commit.ts";
import type { Reconciler } from "./reconciler.ts";
import type { LastRequest } from "./request/last-request.ts";
import type { Runtime } from "./runtime.ts";
import { registerQuietly } from "./workarounds/quiet-registration.ts";

/** The functions that a feature may ask for, in `src/index.ts`. */
export interface Session {
  readonly store: SnapshotStore;
  /** Looks at Pi again, enforces, and returns the result. */
  readonly refresh: () => Snapshot;
  /** Like `refresh`, and also finds MCP servers that were configured since the session started. */
  readonly rescan: () => Snapshot;
  /** Safe from anywhere, also from inside Pi's rendering. */
  readonly refreshSoon: () => void;
  /** The only way to change what the model sees. Throws the planner's refusal, having written nothing. */
  readonly commit: (plan: Plan | Refusal, options: CommitOptions) => Receipt;
  readonly refuseInSubagent: () => void;
  /** Edits one of Pi's settings files. The snapshot's `options` follow; pins wait for a commit that rereads them. */
  readonly updateSettings: (scope: Scope, edit: (settings: JsonObject) => JsonObject) => Promise<void>;
  /** A one-shot report would otherwise be written before the MCP servers have connected. */
  readonly awaitServers: (ctx: ExtensionContext) => Promise<void>;
  /** For a note on the branch that changes no tool. */
  readonly appendEntry: (entry: Entry) => void;
  /** Registers or replaces tools of ours, and wakes no other. */
  readonly registerTools: (tools: readonly { readonly tool: ToolDefinition; readonly role: OwnToolRole }[]) => void;
  /** For a tool of ours that was edited in place, of which Pi says nothing. */
  readonly noticeToolEdit: () => void;
  readonly activationFor: (feature: string) => Activation;
  /** Counts a section of the prompt towards the cost of the tools that it lists. */
  readonly priceSection: (section: ScriptSection) => void;
  readonly lastRequest: LastRequest["tools"];
  readonly activeTools: () => readonly string[];
  readonly allTools: () => readonly Tool[];
  readonly flag: ExtensionAPI["getFlag"];
  readonly piSettings: ExtensionAPI["getSettings"];
}

export type Needs<Name extends keyof Session> = Pick<Session, Name>;

export function sessionOf(runtime: Runtime): Session {
  const { pi, store, catalogs, writer, refreshSoon } = runtime;
  const running = (): Reconciler => {
    if (!runtime.reconciler) throw new Refusal("The session has ended or is reloading. Run the command again.");
    return runtime.reconciler;
  };
  const session: Session = {
    store,
    refreshSoon,
    refresh() {
      runtime.reconciler?.reconcile();
      return store.getState();
    },
    rescan() {
      catalogs.invalidate();
      runtime.reconciler?.reader.rereadServers();
      return session.refresh();
    },
    commit(plan, options) {
      session.refuseInSubagent();
      if (plan instanceof Refusal) throw plan;
      return commit(pi, running(), writer, plan, options);
    },
    refuseInSubagent() {
      const { parentPid } = running().reader;
      if (parentPid) throw subagentRefusal(parentPid);
    },
    async updateSettings(scope, edit) {
      session.refuseInSubagent();
      await updateJsonFile(configPath(running().reader.ctx, scope), edit);
      runtime.reconciler?.reader.rereadSettings();
      session.refresh();
    },
    async awaitServers({ mode }) {
      if (mode === "print" || mode === "json") await awaitServers(pi, session.refresh, runtime.serversDeadline);
    },
    registerTools(tools) {
      const names = tools.map(({ tool }) => tool.name);
      registerQuietly(writer, names, () => {
        for (const { tool, role } of tools) catalogs.registerOwnTool(tool, role);
      });
    },
    noticeToolEdit() {
      catalogs.invalidate();
      refreshSoon();
    },
    appendEntry: ({ customType, data }) => pi.appendEntry(customType, data),
    activationFor: (feature) => createActivation(runtime, feature),
    priceSection: (section) => runtime.meter.noticeSection(section),
    lastRequest: runtime.lastRequest.tools,
    activeTools: () => writer.active(),
    allTools: () => pi.getAllTools(),
    flag: (name) => pi.getFlag(name),
    piSettings: () => pi.getSettings(),
  };
  return session;
}
