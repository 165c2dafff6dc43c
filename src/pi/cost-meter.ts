import type { SystemMessage } from "@earendil-works/pi-ai";
import {
  type BuildSystemPromptOptions,
  type ExtensionAPI,
  type ExtensionContext,
  type ToolLoadout,
  VERSION,
} from "@earendil-works/pi-coding-agent";
import { type CodemodePreview, NO_CODEMODE } from "../cost/codemode.ts";
import { type History, NO_HISTORY } from "../cost/history.ts";
import { WHOLE_SCHEMA } from "../cost/lean-schema.ts";
import { type CostBasis, Pricer } from "../cost/pricer.ts";
import type { ScriptSection } from "../cost/script-section.ts";
import { countCalls } from "../policy/calls.ts";
import type { Tool } from "../policy/tool.ts";
import { schemaFormOf, setupOf } from "../store/metering.ts";
import type { CostEffect, CostSource, Snapshot } from "../store/snapshot.ts";
import { isVirtual, onlyNotesSince, readHistory } from "./read-history.ts";
import { NeighbourWatch } from "./request/neighbours.ts";
import { maskedScriptTools, withoutListedTools } from "./request/scrub-discovery.ts";
import { listsOnly } from "./request/shorten-request.ts";
import { previewCodemode } from "./workarounds/codemode-preview.ts";

/** Keeps hold of what costs depend on as Pi shows it, and measures nothing until it is asked. */
export class CostMeter implements CostSource {
  effects: readonly CostEffect[] = [];
  readonly neighbours = new NeighbourWatch();
  readonly #pi: ExtensionAPI;
  readonly #ctx: () => ExtensionContext | undefined;
  #sentForm = WHOLE_SCHEMA;
  #sent: Snapshot | undefined;
  #prompt: Partial<BuildSystemPromptOptions> = {};
  #registered: ToolLoadout["registered"] = [];
  #outputSchemas: Map<string, unknown> | undefined;
  #section: ScriptSection | undefined;
  #pricer = new Pricer();
  #isStale = true;
  #read: { leaf: string | null; value: ReturnType<typeof readHistory> } | undefined;
  #history: History | undefined;
  #counted: { leaf: string | null; calls: ReadonlyMap<string, number> } | undefined;

  constructor(pi: ExtensionAPI, ctx: () => ExtensionContext | undefined) {
    this.#pi = pi;
    this.#ctx = ctx;
  }

  /** At a start and after `/tree`, the last request is one that we did not see. */
  noticeBranch(snapshot: Snapshot): void {
    this.#sentForm = schemaFormOf(this.effects, snapshot);
    this.#sent = undefined;
    this.#history = undefined;
  }

  noticeRequest(snapshot: Snapshot): void {
    this.noticeBranch(snapshot);
    this.#sent = snapshot;
  }

  /** Pi shows the tools' snippets only to commands and at the start of a prompt. */
  noticePrompt(options: BuildSystemPromptOptions): void {
    this.#prompt = options;
    this.#isStale = true;
  }

  noticeSection(section: ScriptSection): void {
    this.#isStale ||= section.items.length > 0 || this.#section !== undefined;
    this.#section = section.items.length > 0 ? section : undefined;
  }

  /** In Pi 1.6 only a loadout has the output schemas, which codemode describes. */
  noticeLoadout({ registered }: ToolLoadout): void {
    this.#registered = registered;
    this.#outputSchemas = undefined;
  }

  readonly pricer = (): Pricer => {
    const { basis } = this.#pricer;
    const selected = (this.#ctx() ?? basis).model;
    const followsSession = isVirtual(this.#ctx()?.model) || selected?.cost.tiers !== undefined;
    const model = followsSession ? (this.#transcript()?.model ?? selected) : selected;
    if (!this.#isStale && model === basis.model) return this.#pricer;
    this.#isStale = false;
    const { toolSnippets: snippets, customPrompt } = this.#prompt;
    const ctx = this.#ctx();
    const hasCustomPrompt = Boolean(customPrompt) || (ctx && this.neighbours.read(ctx).forced === "own");
    const prompt = { snippets, hasCustomPrompt, scriptSection: this.#section, listsOnly: ctx && listsOnly(this.#pi) };
    const next = { model, ...prompt, piVersion: VERSION, previewCodemode: this.#preview, unlist };
    if (JSON.stringify(next) !== JSON.stringify(basis) || model !== basis.model) this.#pricer = new Pricer(next);
    return this.#pricer;
  };

  readonly history = (): History => {
    const [ctx, transcript] = [this.#ctx(), this.#transcript()];
    if (!ctx || !transcript) return NO_HISTORY;
    this.#history ??= {
      ...transcript,
      sent: this.#sent && setupOf(this.#sent),
      hiddenAtPrompt: this.#sent && this.neighbours.hiddenAtPrompt,
      schemaForm: this.#sentForm,
      neighbours: this.neighbours.read(ctx),
    };
    return this.#history;
  };

  readonly calls = (): ReadonlyMap<string, number> => {
    const sessions = this.#ctx()?.sessionManager;
    if (!sessions) return new Map();
    const last = this.#counted;
    const calls = last && onlyNotesSince(sessions, last.leaf) ? last.calls : countCalls(sessions.getBranch());
    this.#counted = { leaf: sessions.getLeafId(), calls };
    return calls;
  };

  #transcript(): ReturnType<typeof readHistory> | undefined {
    const ctx = this.#ctx();
    if (!ctx) return undefined;
    const last = this.#read;
    const holds = last && onlyNotesSince(ctx.sessionManager, last.leaf);
    if (!holds) this.#history = undefined;
    this.#read = { leaf: ctx.sessionManager.getLeafId(), value: holds ? last.value : readHistory(ctx) };
    return this.#read.value;
  }

  readonly #preview: CodemodePreview = (registered, active) => {
    if (!this.#ctx()) return NO_CODEMODE;
    this.#outputSchemas ??= new Map(this.#registered.map(({ name, outputSchema }) => [name, outputSchema]));
    const complete = (tool: Tool): Tool =>
      "outputSchema" in tool ? tool : { ...tool, outputSchema: this.#outputSchemas?.get(tool.name) };
    return previewCodemode(this.#pi, registered.map(complete), active.map(complete));
  };
}

const unlist: CostBasis["unlist"] = (patches, policy, concealed) => {
  const listed = maskedScriptTools(policy, concealed);
  return listed.size > 0 ? patches.map((patch) => withoutListedTools(patch as SystemMessage, listed)) : patches;
};
