import type {
  BuildSystemPromptOptions,
  ExtensionAPI,
  ExtensionContext,
  ToolLoadout,
} from "@earendil-works/pi-coding-agent";
import { createStore } from "zustand/vanilla";
import type { DeclaredSetting } from "../config/setting.ts";
import { concealedIn, isOff } from "../policy/concealed.ts";
import type { Policy } from "../policy/resolve.ts";
import type { Skill } from "../policy/skills.ts";
import { isMcpResourceTool, TOOLBOX_TOOL, type ToolSource } from "../policy/tool.ts";
import { blankSnapshot } from "../store/metering.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { coalesced } from "../util/coalesce.ts";
import { sameItems } from "../util/lists.ts";
import { createActivation } from "./activation.ts";
import { CatalogReader } from "./catalog-reader.ts";
import { CostMeter } from "./cost-meter.ts";
import { SERVER_WAIT_MS } from "./mcp-servers.ts";
import { PolicyReader } from "./policy-reader.ts";
import { createPublisher } from "./publisher.ts";
import { Reconciler } from "./reconciler.ts";
import { createLastRequest } from "./request/last-request.ts";
import { skillsInPrompt, skillsOf } from "./skill-reader.ts";
import { UndeclaredCalls } from "./undeclared-calls.ts";
import { anchorTool } from "./workarounds/anchor.ts";
import { isCalledBy } from "./workarounds/caller.ts";
import { inheritExecutionMode } from "./workarounds/execution-mode.ts";
import { watchNesting } from "./workarounds/nested-session.ts";
import { askResourceServers } from "./workarounds/resource-servers.ts";
import { createStaleAnswerFilter } from "./workarounds/stale-answer.ts";
import { Writer } from "./writer.ts";

/** Someone else's change of the active set, with the means to ask whose it was. */
interface ForeignWrite {
  readonly taken: readonly string[];
  readonly woken: readonly string[];
  readonly isCaller: (source: ToolSource) => boolean;
}

/** The parts that follow Pi, from our loading to the session's end. Only `src/pi` sees them. */
export class Runtime {
  readonly pi: ExtensionAPI;
  readonly store = createStore<Snapshot>(blankSnapshot);
  readonly catalogs: CatalogReader;
  readonly meter: CostMeter;
  readonly writer: Writer;
  readonly undeclaredCalls = new UndeclaredCalls(this.store);
  readonly staleAnswer = createStaleAnswerFilter();
  readonly lastRequest = createLastRequest(() => this.store.getState().ledger.concealed);
  readonly refreshSoon = coalesced(() => this.reconciler?.reconcile());
  /** Undefined outside a session, where a captured context throws. */
  reconciler: Reconciler | undefined;
  /** Those that the features declare. */
  settings: readonly DeclaredSetting[] = [];
  commitHooks: readonly ((before: Snapshot) => string)[] = [];
  /** Until when a one-shot report waits for MCP servers. */
  serversDeadline = 0;
  /** Extensions that load before us get their `session_start` first, when we have no catalog to judge them by. */
  readonly #unjudged: ForeignWrite[] = [];
  #loadout: ToolLoadout | undefined;
  readonly #isNested = watchNesting(() => this.reconciler !== undefined);

  constructor(pi: ExtensionAPI) {
    this.pi = pi;
    this.catalogs = new CatalogReader(pi);
    this.meter = new CostMeter(
      pi,
      () => this.reconciler?.reader.ctx,
      () => this.store.getState().catalog.skills,
    );
    this.writer = new Writer(pi);
    this.catalogs.registerOwnTool(
      anchorTool((loadout) => this.#onLoadout(loadout)),
      "internal",
    );
  }

  start(ctx: ExtensionContext): void {
    this.catalogs.noticeSkills(skillsInPrompt(this.pi, ctx));
    const reader = new PolicyReader(this.pi, ctx, this.catalogs, this.settings, this.#isNested(ctx));
    this.reconciler = new Reconciler(
      reader,
      this.writer,
      createActivation(this, "rules"),
      createPublisher(this, reader),
    );
    this.serversDeadline = Date.now() + SERVER_WAIT_MS;
    this.#judgeWrites(reader.read(), this.writer.active());
    this.reconciler.start();
  }

  /** Pi shows what its prompt is made of only to commands and at the start of a prompt. */
  noticePrompt(options: BuildSystemPromptOptions): void {
    this.meter.noticePrompt(options);
    this.#noticeSkills(skillsOf(options));
  }

  /** Pi loads the skills that extensions bring after the last event of a start. */
  awaitLateSkills(): void {
    const look = (): void => {
      try {
        if (this.reconciler) this.#noticeSkills(skillsInPrompt(this.pi, this.reconciler.reader.ctx));
      } catch {
        // A host may dispose of a session with no event, and its context then throws.
      }
    };
    setTimeout(look).unref();
  }

  #noticeSkills(skills: readonly Skill[]): void {
    if (this.catalogs.noticeSkills(skills)) this.reconciler?.reconcile();
  }

  /** Also before each prompt: a server with resources and no tools connects unheard. */
  askResourceServers({ catalog }: Policy): void {
    const reader = catalog.tools.get("read_mcp_resource");
    // Only Pi's own tool is known to answer without doing anything.
    if (!this.#loadout || !reader || !isMcpResourceTool(reader)) return;
    void askResourceServers(this.#loadout).then((names) => {
      this.catalogs.noticeResourceServers(names);
      this.refreshSoon();
    });
  }

  /** Makes `toolbox` stand in for the tools on demand, and gives those that requests must leave out. */
  standIn(loadout: ToolLoadout): string[] {
    const policy = this.reconciler?.policy();
    if (!policy) return [];
    inheritExecutionMode(loadout, TOOLBOX_TOOL, policy.onDemand);
    return [...concealedIn(policy, () => loadout.declared.map(({ name }) => name))];
  }

  /** Gives the tools that requests must leave out. */
  #onLoadout(loadout: ToolLoadout): string[] {
    const active = loadout.declared.map(({ name }) => name);
    this.catalogs.noticeRegistered(loadout.registered);
    this.meter.noticeLoadout(loadout);
    const before = this.writer.notice(active);
    const policy = this.reconciler?.policy();
    if (before) {
      const [was, is] = [new Set(before), new Set(this.writer.lastActive)];
      const wakes = (name: string): boolean => !was.has(name) && policy?.ledger.held.get(name) === "dormant";
      const [taken, woken] = [[...was.difference(is)], this.writer.memory.isStarting ? [] : [...is].filter(wakes)];
      // Now, while the stack still shows who is making the change.
      if (taken.length + woken.length > 0) this.#unjudged.push({ taken, woken, isCaller: isCalledBy() });
    }
    if (!policy) return [];
    this.#judgeWrites(policy, active);
    // Pi also calls this for every request, when nothing has moved.
    const { masked, enabled } = this.store.getState();
    if (!this.writer.pending && (policy.masked !== masked || !sameItems(active, [...enabled]))) this.refreshSoon();
    this.#loadout = loadout;
    if (!this.writer.pending) this.askResourceServers(policy);
    return [...active.filter((name) => isOff(policy, name)), ...concealedIn(policy, () => active)];
  }

  /** What a tool's own extension does to it stands. What a neighbour takes away is drift. */
  #judgeWrites({ catalog }: Policy, active: readonly string[]): void {
    for (const { taken, woken, isCaller } of this.#unjudged.splice(0)) {
      const isOwn = (name: string): boolean => {
        const tool = catalog.tools.get(name);
        return tool !== undefined && !catalog.ownerOf.get(name)?.isAuthored && isCaller(tool.sourceInfo);
      };
      const slept = [...new Set(taken.filter(isOwn)).difference(new Set(active))];
      this.writer.dispatch({ type: "ownerWrote", slept, woken: woken.filter(isOwn) });
    }
  }
}
