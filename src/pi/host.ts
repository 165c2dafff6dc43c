import type { ExtensionAPI, ExtensionContext, ToolDefinition, ToolLoadout } from "@earendil-works/pi-coding-agent";
import type { TSchema } from "typebox";
import { createStore } from "zustand/vanilla";
import { configPath } from "../config/settings.ts";
import { updateJsonFile } from "../config/update-json-file.ts";
import type { OwnToolRole } from "../policy/catalog.ts";
import type { Scope } from "../policy/pins.ts";
import type { Plan } from "../policy/plan.ts";
import { ToolMemory } from "../policy/tool-memory.ts";
import { blankSnapshot } from "../store/blank-snapshot.ts";
import type { Snapshot, SnapshotStore } from "../store/snapshot.ts";
import { subagentRefusal } from "../store/warnings.ts";
import { coalesced } from "../util/coalesce.ts";
import type { JsonObject } from "../util/json.ts";
import { Refusal } from "../util/refusal.ts";
import { awaitServers, SERVER_WAIT_MS } from "./await-servers.ts";
import { CatalogReader } from "./catalog-reader.ts";
import { type CommitOptions, commit, type Receipt } from "./commit.ts";
import { CostMeter } from "./cost-meter.ts";
import { EarlyWrites } from "./early-writes.ts";
import { enforce } from "./enforce.ts";
import { onToolsetEvents } from "./masking/events.ts";
import { PolicyReader } from "./policy-reader.ts";
import { createPublisher } from "./publisher.ts";
import { Reconciler } from "./reconciler.ts";
import { registerQuietly } from "./register-quietly.ts";
import { slimRequests } from "./request/slim-request.ts";
import { anchorTool } from "./workarounds/anchor.ts";

/** What features use to read and change the session. Its handlers run before any feature's. */
export class Host {
  readonly pi: ExtensionAPI;
  readonly store: SnapshotStore;
  readonly meter: CostMeter;
  /** Asks for a refresh soon. Safe from anywhere, also from inside Pi's rendering. */
  readonly refreshSoon = coalesced(() => this.#reconciler?.reconcile());
  readonly #catalogs: CatalogReader;
  readonly #memory = new ToolMemory();
  readonly #earlyWrites = new EarlyWrites();
  readonly #lateRegistrations: (() => void)[] = [];
  #reconciler: Reconciler | undefined;
  #serversDeadline = 0;

  constructor(pi: ExtensionAPI) {
    const store = createStore<Snapshot>(blankSnapshot);
    this.pi = pi;
    this.store = store;
    this.meter = new CostMeter(pi);
    this.#catalogs = new CatalogReader(pi);
    this.registerTool(
      anchorTool((loadout) => this.#onLoadout(loadout)),
      "internal",
    );

    let stopListening: (() => void) | undefined;
    pi.on("session_start", (_event, ctx) => {
      for (const register of this.#lateRegistrations.splice(0)) register();
      const reader = new PolicyReader(pi, ctx, this.#catalogs);
      const publish = createPublisher(pi, store, reader, this.#memory, this.meter);
      this.#reconciler = new Reconciler(pi, reader, this.#memory, publish);
      this.#serversDeadline = Date.now() + SERVER_WAIT_MS;
      stopListening ??= onToolsetEvents(pi.events, this.refreshSoon);
      this.#reconciler.start(this.#earlyWrites);
    });
    // From here on the captured context throws.
    pi.on("session_shutdown", () => {
      this.#reconciler = undefined;
      stopListening?.();
      stopListening = undefined;
    });
    enforce(pi, () => this.#reconciler);
    slimRequests(pi, store, this.meter);
  }

  /** Registers or replaces a tool of ours. */
  registerTool<Schema extends TSchema, Details>(tool: ToolDefinition<Schema, Details>, role: OwnToolRole): void {
    this.#catalogs.registerOwnTool(tool, role);
  }

  /** Two extensions that load with one tool name stop Pi. This waits for the session's start, and yields the name. */
  registerToolUnlessTaken<Schema extends TSchema, Details>(
    tool: ToolDefinition<Schema, Details>,
    role: OwnToolRole,
  ): void {
    this.#lateRegistrations.push(() => {
      if (this.pi.getAllTools().some(({ name }) => name === tool.name)) return;
      registerQuietly(this.pi, [tool.name], () => this.registerTool(tool, role));
    });
  }

  /** For a tool of ours that was edited in place, of which Pi says nothing. */
  noticeToolEdit(): void {
    this.#catalogs.invalidate();
    this.refreshSoon();
  }

  /** Looks at Pi again, enforces, and returns the result. */
  refresh(): Snapshot {
    this.#reconciler?.reconcile();
    return this.store.getState();
  }

  /** Like `refresh`, and also finds MCP servers that were configured since the session started. */
  rescan(): Snapshot {
    this.#catalogs.invalidate();
    this.#reconciler?.reader.rereadServers();
    return this.refresh();
  }

  /** The only way to change what the model sees. Throws the planner's refusal, having written nothing. */
  commit(plan: Plan | Refusal, options: CommitOptions): Receipt {
    this.refuseInSubagent();
    if (plan instanceof Refusal) throw plan;
    return commit(this.pi, this.#running(), plan, options);
  }

  refuseInSubagent(): void {
    const { parentPid } = this.#running().reader;
    if (parentPid) throw subagentRefusal(parentPid);
  }

  /** Edits one of Pi's settings files safely. The snapshot's `options` follow; pins wait for a commit that rereads them. */
  async updateSettings(scope: Scope, edit: (settings: JsonObject) => JsonObject): Promise<void> {
    this.refuseInSubagent();
    await updateJsonFile(configPath(this.#running().reader.ctx, scope), edit);
    this.#reconciler?.reader.rereadSettings();
    this.refresh();
  }

  /** A one-shot report would otherwise be written before the MCP servers have connected. */
  async awaitServers({ mode }: ExtensionContext): Promise<void> {
    if (mode === "print" || mode === "json") await awaitServers(this.pi, () => this.refresh(), this.#serversDeadline);
  }

  #running(): Reconciler {
    if (!this.#reconciler) throw new Refusal("The session has ended or is reloading. Run the command again.");
    return this.#reconciler;
  }

  #onLoadout(loadout: ToolLoadout): string[] {
    const active = loadout.declared.map(({ name }) => name);
    this.#catalogs.noticeRegistered(loadout.registered);
    this.meter.noticeLoadout(loadout);
    this.#memory.sawActive(active);
    const reconciler = this.#reconciler;
    if (!reconciler) {
      this.#earlyWrites.notice(active);
      return [];
    }
    if (!reconciler.isWriting) {
      reconciler.noticeForeignWrite(active);
      this.refreshSoon();
    }
    const { masked } = reconciler.policy();
    return active.filter((name) => masked.has(name));
  }
}
