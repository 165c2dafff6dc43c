import type { SystemMessage } from "@earendil-works/pi-ai";
import {
  type BuildSystemPromptOptions,
  type ExtensionAPI,
  type ExtensionContext,
  type ToolLoadout,
  VERSION,
} from "@earendil-works/pi-coding-agent";
import { capIn } from "../config/caps.ts";
import { type CodemodePreview, NO_CODEMODE } from "../cost/codemode.ts";
import { type History, NO_HISTORY } from "../cost/history.ts";
import { leanSchema, WHOLE_SCHEMA } from "../cost/lean-schema.ts";
import { type CostBasis, Pricer } from "../cost/pricer.ts";
import type { ScriptSection } from "../cost/script-section.ts";
import { countCalls } from "../policy/calls.ts";
import type { Skill } from "../policy/skills.ts";
import type { Tool } from "../policy/tool.ts";
import { idleSource, setupOf } from "../store/metering.ts";
import type { CostEffect, CostSource, Snapshot } from "../store/snapshot.ts";
import { sameItems } from "../util/lists.ts";
import { createBooksReader, isVirtual, type OpenBooks } from "./books.ts";
import { onlyNotesSince, readPatches } from "./read-history.ts";
import { NeighbourWatch } from "./request/neighbours.ts";
import { hasListing, maskedScriptTools, withoutListedTools } from "./request/scrub-discovery.ts";
import { listsOnly } from "./request/shorten-request.ts";
import { formatSkills, readSkillUses } from "./skill-reader.ts";
import { previewCodemode } from "./workarounds/codemode-preview.ts";

/** Keeps hold of what costs depend on as Pi shows it, and measures nothing until it is asked. */
export class CostMeter implements CostSource {
  effects: readonly CostEffect[] = [];
  readonly neighbours = new NeighbourWatch();
  readonly books: (ctx: ExtensionContext) => OpenBooks;
  readonly #pi: ExtensionAPI;
  readonly #ctx: () => ExtensionContext | undefined;
  readonly #skills: () => readonly Skill[];
  #skillsOfRun: Snapshot["skills"] | undefined;
  #sent: Snapshot | undefined;
  #prompt: Partial<BuildSystemPromptOptions> = {};
  #registered: ToolLoadout["registered"] = [];
  #outputSchemas: Map<string, unknown> | undefined;
  #section: ScriptSection | undefined;
  #pricer = new Pricer();
  #isStale = true;
  #read: { leaf: string | null; value: ReturnType<typeof readPatches> } | undefined;
  #history: History | undefined;
  #historyModel: ExtensionContext["model"];
  #counted: { leaf: string | null; skills: readonly Skill[]; calls: ReadonlyMap<string, number> } | undefined;

  constructor(pi: ExtensionAPI, ctx: () => ExtensionContext | undefined, skills: () => readonly Skill[]) {
    this.#pi = pi;
    this.#skills = skills;
    this.#ctx = ctx;
    this.books = createBooksReader(pi, () => this.effects.find(({ edit }) => edit)?.edit?.());
  }

  /** At a start and after `/tree`, the last request is one that we did not see. */
  noticeBranch(): void {
    this.#sent = undefined;
    this.#history = undefined;
  }

  noticeRequest(snapshot: Snapshot): void {
    this.noticeBranch();
    this.#sent = snapshot;
  }

  /** Pi fixes the skills of a run as it starts, so a switch in the middle of one has not been sent. */
  noticeRun({ skills }: Snapshot): void {
    this.#skillsOfRun = skills;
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
    const ctx = this.#ctx();
    const model = ctx && isVirtual(ctx.model) ? this.books(ctx).model : (ctx ?? basis).model;
    if (!this.#isStale && model === basis.model) return this.#pricer;
    this.#isStale = false;
    const { toolSnippets: snippets, customPrompt } = this.#prompt;
    const hasCustomPrompt = Boolean(customPrompt) || (ctx && this.neighbours.read(ctx).forced === "own");
    const prompt = { snippets, hasCustomPrompt, scriptSection: this.#section, listsOnly: ctx && listsOnly(this.#pi) };
    const next = { model, ...prompt, piVersion: VERSION, previewCodemode: this.#preview, formatSkills, unlist };
    if (JSON.stringify(next) !== JSON.stringify(basis) || model !== basis.model) this.#pricer = new Pricer(next);
    return this.#pricer;
  };

  readonly history = (): History => {
    const [ctx, transcript] = [this.#ctx(), this.#transcript()];
    if (!ctx || !transcript) return NO_HISTORY;
    const { books, model } = this.books(ctx);
    if (this.#history && model === this.#historyModel) return this.#history;
    const account = books.account(model);
    const { isBound, isCounted } = account.tariff(model);
    const isSameModel = account.steps.at(-1)?.tariff.model?.id === model?.id;
    this.#historyModel = model;
    this.#history = {
      ...transcript,
      prompt: transcript.patches.length === 0 ? ctx.getSystemPrompt() : this.neighbours.forcedPrompt,
      isRouted: isVirtual(ctx.model),
      headTokens: isCounted && isSameModel ? (account.last?.head ?? 0) + books.uncountedHeadGrowth(model) : 0,
      boundThinking: model && isBound ? books.timeline.thinking.of(model).kept.length : 0,
      requests: account.steps.length,
      sent: this.#sent && { ...setupOf(this.#sent), skills: this.#skillsOfRun ?? this.#sent.skills },
      hiddenAtPrompt: this.#sent && this.neighbours.hiddenAtPrompt,
      schemaForm: books.timeline.gap.slimmedChars > 0 ? leanSchema : WHOLE_SCHEMA,
      neighbours: this.neighbours.read(ctx),
    };
    return this.#history;
  };

  readonly tariff: CostSource["tariff"] = () => {
    const ctx = this.#ctx();
    if (!ctx) return idleSource(this.#pricer).tariff();
    const { books, model } = this.books(ctx);
    return books.account(model).tariff(model);
  };

  readonly nextTurn: CostSource["nextTurn"] = (change) => {
    const ctx = this.#ctx();
    if (!ctx) return idleSource(this.#pricer).nextTurn(change);
    const { books, model } = this.books(ctx);
    return books.nextTurn(model, Date.now(), change);
  };

  readonly calls = (): ReadonlyMap<string, number> => {
    const ctx = this.#ctx();
    if (!ctx) return new Map();
    const { sessionManager: sessions } = ctx;
    const skills = this.#skills();
    const last = this.#counted;
    const holds = last && sameItems(last.skills, skills) && onlyNotesSince(sessions, last.leaf);
    const calls = holds ? last.calls : new Map([...countCalls(sessions.getBranch()), ...readSkillUses(ctx, skills)]);
    this.#counted = { leaf: sessions.getLeafId(), skills, calls };
    return calls;
  };

  readonly contextFiles: CostSource["contextFiles"] = () => this.#prompt.contextFiles ?? [];

  /** By the settings that Pi holds and not by the files, since a write counts only from the next reload. */
  readonly cap = (): number | undefined => {
    const model = this.#ctx()?.model;
    return model && capIn({ ...this.#pi.getSettings() }, model);
  };

  #transcript(): ReturnType<typeof readPatches> | undefined {
    const ctx = this.#ctx();
    if (!ctx) return undefined;
    const last = this.#read;
    const holds = last && onlyNotesSince(ctx.sessionManager, last.leaf);
    if (!holds) this.#history = undefined;
    this.#read = { leaf: ctx.sessionManager.getLeafId(), value: holds ? last.value : readPatches(ctx) };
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
  const system = patches as readonly SystemMessage[];
  const listed = system.some(hasListing) && maskedScriptTools(policy, concealed);
  return listed && listed.size > 0 ? system.map((patch) => withoutListedTools(patch, listed)) : patches;
};
