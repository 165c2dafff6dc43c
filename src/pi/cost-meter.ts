import type {
  BuildSystemPromptOptions,
  ExtensionAPI,
  ExtensionContext,
  ToolLoadout,
} from "@earendil-works/pi-coding-agent";
import { VERSION } from "@earendil-works/pi-coding-agent";
import { type CodemodePreview, NO_CODEMODE } from "../cost/codemode.ts";
import { type History, NO_HISTORY } from "../cost/history.ts";
import { Pricer } from "../cost/pricer.ts";
import type { Usages } from "../cost/script-section.ts";
import type { Tool } from "../policy/tool.ts";
import type { CostSource } from "../store/metering.ts";
import { onlyNotesSince, readHistory } from "./read-history.ts";
import { previewCodemode } from "./workarounds/codemode-preview.ts";

/** Keeps hold of what costs depend on as Pi shows it, and measures nothing until it is asked. */
export class CostMeter implements CostSource {
  /** Whether the last request was slimmed. */
  wasSlim = false;
  readonly #pi: ExtensionAPI;
  #ctx: ExtensionContext | undefined;
  #prompt: Partial<BuildSystemPromptOptions> = {};
  #registered: ToolLoadout["registered"] = [];
  #outputSchemas: Map<string, unknown> | undefined;
  #usages: Usages = [];
  #pricer = new Pricer();
  #isStale = true;
  #history: { leaf: string | null; value: History } | undefined;

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
    pi.on("session_start", (_event, ctx) => {
      this.#ctx = ctx;
    });
    pi.on("session_shutdown", () => {
      this.#ctx = undefined;
    });
    pi.on("before_agent_start", ({ systemPromptOptions }) => this.noticePrompt(systemPromptOptions));
  }

  /** Pi shows the tools' snippets only to commands and at the start of a prompt. */
  noticePrompt(options: BuildSystemPromptOptions): void {
    this.#prompt = options;
    this.#isStale = true;
  }

  noticeUsages(usages: Usages): void {
    this.#isStale ||= usages.length + this.#usages.length > 0;
    this.#usages = usages;
  }

  /** In Pi 1.6 only a loadout has the output schemas, which codemode describes. */
  noticeLoadout({ registered }: ToolLoadout): void {
    this.#registered = registered;
    this.#outputSchemas = undefined;
  }

  readonly pricer = (): Pricer => {
    const { basis } = this.#pricer;
    const model = this.#ctx ? this.#ctx.model : basis.model;
    if (!this.#isStale && model === basis.model) return this.#pricer;
    this.#isStale = false;
    const { toolSnippets: snippets, customPrompt } = this.#prompt;
    const hasCustomPrompt = Boolean(customPrompt);
    const next = {
      model,
      snippets,
      hasCustomPrompt,
      usages: this.#usages,
      piVersion: VERSION,
      previewCodemode: this.#preview,
    };
    if (JSON.stringify(next) !== JSON.stringify(basis) || model !== basis.model) this.#pricer = new Pricer(next);
    return this.#pricer;
  };

  readonly history = (): History => {
    if (!this.#ctx) return NO_HISTORY;
    const { sessionManager } = this.#ctx;
    const [last, leaf] = [this.#history, sessionManager.getLeafId()];
    const holds = last?.value.wasSlim === this.wasSlim && onlyNotesSince(sessionManager, last.leaf);
    this.#history = { leaf, value: holds ? last.value : readHistory(this.#ctx, this.wasSlim) };
    return this.#history.value;
  };

  readonly #preview: CodemodePreview = (registered, active) => {
    if (!this.#ctx) return NO_CODEMODE;
    this.#outputSchemas ??= new Map(this.#registered.map(({ name, outputSchema }) => [name, outputSchema]));
    const complete = (tool: Tool): Tool =>
      "outputSchema" in tool ? tool : { ...tool, outputSchema: this.#outputSchemas?.get(tool.name) };
    return previewCodemode(this.#pi, registered.map(complete), active.map(complete));
  };
}
