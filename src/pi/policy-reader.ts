import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { doubtAboutDefault } from "../config/doubt.ts";
import { ignoredForDistrust, ignoredServers, ignoredSettings } from "../config/ignored.ts";
import { processMemory } from "../config/process-memory.ts";
import { type DeclaredSetting, optionsOf, withHeld } from "../config/setting.ts";
import { type ConfigFiles, configPath, pinsOf, readConfig, readUntrusted } from "../config/settings.ts";
import { readDefault } from "../config/starting-profile.ts";
import { usersReadOnly } from "../config/toolbox-settings.ts";
import type { ConfiguredServer } from "../policy/catalog.ts";
import { emptyLedger, extendLedger } from "../policy/ledger.ts";
import { type Pins, type PinTier, pinsIn } from "../policy/pins.ts";
import { PROFILE_FLAG } from "../policy/profile.ts";
import { type Policy, resolve } from "../policy/resolve.ts";
import type { JsonObject } from "../util/json.ts";
import { objectIn } from "../util/json.ts";
import { createBranchReader } from "./branch-reader.ts";
import type { CatalogReader } from "./catalog-reader.ts";
import { claimOrDefer } from "./masking/child-policy.ts";
import { readConfiguredServers } from "./mcp-servers.ts";

/** Both settings files, and what of them does not apply. */
export interface Settings extends ConfigFiles {
  readonly ignored: readonly string[];
  readonly untrustedPins: PinTier;
  readonly doubt: string | undefined;
}

/** Gathers one session's tools, branch and settings into the policy. Cheap while nothing has changed. */
export class PolicyReader {
  readonly ctx: ExtensionContext;
  /** Set when this Pi is a subagent that masks nothing. */
  readonly parentPid: string | undefined;
  /** One that was started in a profile follows that, and still no pins. */
  readonly #isSubagent: boolean;
  readonly #pi: ExtensionAPI;
  readonly #catalogs: CatalogReader;
  readonly #readBranch = createBranchReader(emptyLedger, extendLedger, () => {
    this.#changedBranch = true;
  });
  readonly #noLedger = emptyLedger();
  readonly #declared: readonly DeclaredSetting[];
  #settings: Settings;
  #serverProblems: readonly string[] = [];
  #pins: Pins;
  #lowRisk: readonly string[] = [];
  #servers: readonly ConfiguredServer[] = [];
  #policy: Policy | undefined;
  #changedBranch = false;

  constructor(
    pi: ExtensionAPI,
    ctx: ExtensionContext,
    catalogs: CatalogReader,
    declared: readonly DeclaredSetting[],
    isNested: boolean,
  ) {
    this.ctx = ctx;
    this.#pi = pi;
    this.#catalogs = catalogs;
    this.#declared = declared;
    this.#settings = this.#readSettings();
    const parentPid = claimOrDefer(childPolicyFiles(this.#settings), isNested);
    this.#isSubagent = parentPid !== undefined;
    this.parentPid = pi.getFlag(PROFILE_FLAG) === undefined ? parentPid : undefined;
    this.#pins = this.#pinsInForce();
    this.rereadServers();
  }

  get settings(): Settings {
    return this.#settings;
  }

  /** What we cannot use of `mcp.json`. */
  get serverProblems(): readonly string[] {
    return this.#serverProblems;
  }

  /** Keeps the same object while the files say the same, so that nothing is worked out again. `edit` is our own write. */
  rereadSettings(edit?: (settings: JsonObject) => JsonObject): void {
    const last = this.#settings;
    const read = this.#readSettings();
    const next = { ...read, global: withHeld(read.global, edit?.(last.global) ?? last.global, this.#declared) };
    const textOf = (settings: Settings): string => JSON.stringify([settings, [...settings.untrustedPins.choices]]);
    if (textOf(last) !== textOf(next)) this.#settings = next;
  }

  /** Pins hold still between these calls, so that a write to settings moves no tool by itself. */
  rereadPins(): void {
    this.rereadSettings();
    this.#pins = this.#pinsInForce();
  }

  rereadServers(): void {
    this.#servers = readConfiguredServers(this.#pi, () => {
      const files = readConfig(this.ctx, "mcp.json");
      this.#serverProblems = ignoredServers(this.ctx, files);
      return files;
    });
  }

  read(): Policy {
    const catalog = this.#catalogs.read(this.#servers);
    const ledger = this.parentPid ? this.#noLedger : this.#readBranch(this.ctx.sessionManager);
    const last = this.#policy;
    if (last?.catalog === catalog && last.ledger === ledger && last.pins === this.#pins) return last;
    this.#policy = resolve({ catalog, ledger, pins: this.#pins, lowRisk: this.#lowRisk });
    return this.#policy;
  }

  /** Whether `read` has met another branch since this was last asked. */
  takeBranchChange(): boolean {
    const changed = this.#changedBranch;
    this.#changedBranch = false;
    return changed;
  }

  #readSettings(): Settings {
    const { ctx } = this;
    // A slip of the editor must not switch on all that the file keeps off, in this session or the next.
    const lastReadable = processMemory<JsonObject>("last-readable-settings");
    const files = readConfig(ctx, "settings.json", lastReadable);
    const untrusted = readUntrusted(ctx);
    const ignored = [...ignoredSettings(ctx, files, this.#declared), ...ignoredForDistrust(ctx, untrusted)];
    const doubt = doubtAboutDefault(ctx, files, ignored, lastReadable.has(configPath(ctx, "global")));
    return { ...files, ignored, doubt, untrustedPins: pinsIn(untrusted, configPath(ctx, "project")) };
  }

  #pinsInForce(): Pins {
    this.#lowRisk = usersReadOnly(optionsOf(this.#settings));
    return pinsOf(this.ctx, this.#isSubagent ? { global: {}, project: {} } : this.#settings);
  }
}

/** Strongest first. A project cannot take subagents out from under the user's read-only default. */
function childPolicyFiles(settings: Settings): JsonObject[] {
  const { global, project } = settings;
  const governsChildren = objectIn(global.piToolMasking).childPolicy === "settings";
  const isBinding = governsChildren && readDefault({ ...optionsOf(settings), project: {} }).profile?.isReadOnly;
  return isBinding ? [global] : [project, global];
}
