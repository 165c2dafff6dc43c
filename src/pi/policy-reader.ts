import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type ConfigFiles, pinsOf, readConfig } from "../config/settings.ts";
import type { ConfiguredServer } from "../policy/catalog.ts";
import { emptyLedger } from "../policy/ledger.ts";
import type { Pins } from "../policy/pins.ts";
import { type Policy, resolve } from "../policy/resolve.ts";
import { createBranchReader } from "./branch-reader.ts";
import type { CatalogReader } from "./catalog-reader.ts";
import { claimOrDefer } from "./masking/child-policy.ts";
import { readConfiguredServers } from "./mcp-servers.ts";

/** Gathers one session's tools, branch and settings into the policy. Cheap while nothing has changed. */
export class PolicyReader {
  readonly ctx: ExtensionContext;
  /** Set when this Pi is a subagent that masks nothing. */
  readonly parentPid: string | undefined;
  readonly #pi: ExtensionAPI;
  readonly #catalogs: CatalogReader;
  readonly #readBranch = createBranchReader(() => {
    this.#changedBranch = true;
  });
  readonly #noLedger = emptyLedger();
  #settings: ConfigFiles;
  #pins: Pins;
  #servers: readonly ConfiguredServer[] = [];
  #policy: Policy | undefined;
  #changedBranch = false;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, catalogs: CatalogReader) {
    this.ctx = ctx;
    this.#pi = pi;
    this.#catalogs = catalogs;
    this.#settings = readConfig(ctx);
    this.parentPid = claimOrDefer([this.#settings.project, this.#settings.global]);
    this.#pins = this.#pinsInForce();
    this.rereadServers();
  }

  get settings(): ConfigFiles {
    return this.#settings;
  }

  /** A slip of the editor must not switch on all that the file keeps off. */
  rereadSettings(): void {
    this.#settings = readConfig(this.ctx, "settings.json", this.#settings);
  }

  /** Pins hold still between these calls, so that a write to settings moves no tool by itself. */
  rereadPins(): void {
    this.rereadSettings();
    this.#pins = this.#pinsInForce();
  }

  rereadServers(): void {
    this.#servers = readConfiguredServers(this.#pi, this.ctx);
  }

  read(): Policy {
    const catalog = this.#catalogs.read(this.#servers);
    const ledger = this.parentPid ? this.#noLedger : this.#readBranch(this.ctx.sessionManager);
    const last = this.#policy;
    if (last?.catalog === catalog && last.ledger === ledger && last.pins === this.#pins) return last;
    this.#policy = resolve({ catalog, ledger, pins: this.#pins });
    return this.#policy;
  }

  /** Whether `read` has met another branch since this was last asked. */
  takeBranchChange(): boolean {
    const changed = this.#changedBranch;
    this.#changedBranch = false;
    return changed;
  }

  #pinsInForce(): Pins {
    return pinsOf(this.ctx, this.parentPid ? { global: {}, project: {} } : this.#settings);
  }
}
