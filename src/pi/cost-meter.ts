import {
  type BuildSystemPromptOptions,
  type ExtensionAPI,
  type ExtensionContext,
  type ToolLoadout,
  VERSION,
} from "@earendil-works/pi-coding-agent";
import type { Options } from "../config/setting.ts";
import { type CodemodePreview, NO_CODEMODE } from "../cost/codemode.ts";
import { type History, NO_HISTORY } from "../cost/history.ts";
import { WHOLE_SCHEMA } from "../cost/lean-schema.ts";
import { Pricer } from "../cost/pricer.ts";
import type { ScriptSection } from "../cost/script-section.ts";
import type { Tool } from "../policy/tool.ts";
import { schemaFormOf } from "../store/metering.ts";
import type { CostEffect, CostSource } from "../store/snapshot.ts";
import { onlyNotesSince, readHistory } from "./read-history.ts";
import { previewCodemode } from "./workarounds/codemode-preview.ts";

/** Keeps hold of what costs depend on as Pi shows it, and measures nothing until it is asked. */
export class CostMeter implements CostSource {
  effects: readonly CostEffect[] = [];
  readonly #pi: ExtensionAPI;
  readonly #ctx: () => ExtensionContext | undefined;
  #sentForm = WHOLE_SCHEMA;
  #prompt: Partial<BuildSystemPromptOptions> = {};
  #registered: ToolLoadout["registered"] = [];
  #outputSchemas: Map<string, unknown> | undefined;
  #section: ScriptSection | undefined;
  #pricer = new Pricer();
  #isStale = true;
  #history: { leaf: string | null; value: History } | undefined;

  constructor(pi: ExtensionAPI, ctx: () => ExtensionContext | undefined) {
    this.#pi = pi;
    this.#ctx = ctx;
  }

  noticeRequest(options: Options): void {
    this.#sentForm = schemaFormOf(this.effects, options);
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
    const { model } = this.#ctx() ?? basis;
    if (!this.#isStale && model === basis.model) return this.#pricer;
    this.#isStale = false;
    const { toolSnippets: snippets, customPrompt } = this.#prompt;
    const prompt = { snippets, hasCustomPrompt: Boolean(customPrompt), scriptSection: this.#section };
    const next = { model, ...prompt, piVersion: VERSION, previewCodemode: this.#preview };
    if (JSON.stringify(next) !== JSON.stringify(basis) || model !== basis.model) this.#pricer = new Pricer(next);
    return this.#pricer;
  };

  readonly history = (): History => {
    const ctx = this.#ctx();
    if (!ctx) return NO_HISTORY;
    const { sessionManager } = ctx;
    const [last, leaf] = [this.#history, sessionManager.getLeafId()];
    const holds = last?.value.schemaForm === this.#sentForm && onlyNotesSince(sessionManager, last.leaf);
    this.#history = { leaf, value: holds ? last.value : readHistory(ctx, this.#sentForm) };
    return this.#history.value;
  };

  readonly #preview: CodemodePreview = (registered, active) => {
    if (!this.#ctx()) return NO_CODEMODE;
    this.#outputSchemas ??= new Map(this.#registered.map(({ name, outputSchema }) => [name, outputSchema]));
    const complete = (tool: Tool): Tool =>
      "outputSchema" in tool ? tool : { ...tool, outputSchema: this.#outputSchemas?.get(tool.name) };
    return previewCodemode(this.#pi, registered.map(complete), active.map(complete));
  };
}
