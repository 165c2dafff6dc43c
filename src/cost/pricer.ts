import { type Catalog, registeredTools } from "../policy/catalog.ts";
import type { Policy } from "../policy/resolve.ts";
import type { Tool } from "../policy/tool.ts";
import { isObject } from "../util/json.ts";
import { sum } from "../util/lists.ts";
import { type CodemodeEffect, type CodemodePreview, isCodemode, listingChars, NO_CODEMODE } from "./codemode.ts";
import { leanSchema, type SchemaForm, WHOLE_SCHEMA } from "./lean-schema.ts";
import type { Patch } from "./request/patch.ts";
import { type ScriptSection, sectionText } from "./script-section.ts";
import type { SkillFormat } from "./skills.ts";
import { type Declaration, envelopeChars, type Model, schemaChars, textChars } from "./wire.ts";

/** What a tool's cost depends on, besides the tools. */
export interface CostBasis {
  readonly model?: Model;
  readonly piVersion?: string;
  readonly snippets?: Readonly<Record<string, string>>;
  /** A system prompt of the user's own has no snippets and no guidelines. */
  readonly hasCustomPrompt?: boolean;
  readonly scriptSection?: ScriptSection;
  readonly previewCodemode?: CodemodePreview;
  readonly formatSkills?: SkillFormat;
  /** Codemode's mode is `only`. */
  readonly listsOnly?: boolean;
  /** Takes masked tools out of codemode's listing, as our first request step does. */
  readonly unlist?: (
    patches: readonly Patch[],
    policy: Pick<Policy, "catalog" | "masked" | "decisions">,
    concealed: ReadonlySet<string>,
  ) => readonly Patch[];
}

/** What one request spends on tools. */
export interface Bill {
  /** Characters by tool. What several tools share is divided among them, so the sum is the total. */
  readonly chars: ReadonlyMap<string, number>;
  readonly total: number;
  /** Tools that codemode lists in place of their declarations. */
  readonly undeclared: ReadonlySet<string>;
}

type Charge = (tools: readonly Tool[], chars: number, weightOf?: (tool: Tool) => number) => void;

/** Prices any set of tools as a request would carry it. Each schema is measured once. */
export class Pricer {
  readonly basis: CostBasis;
  readonly #form: SchemaForm;
  readonly #snippets: ReadonlyMap<string, string>;
  readonly #others: Map<SchemaForm, Pricer>;
  /** Characters by schema, and by the declaration around it. */
  readonly #measured = new WeakMap<object, number>();

  constructor(basis: CostBasis = {}, form: SchemaForm = WHOLE_SCHEMA, others = new Map<SchemaForm, Pricer>()) {
    this.basis = basis;
    this.#form = form;
    this.#snippets = new Map(basis.hasCustomPrompt ? [] : Object.entries(basis.snippets ?? {}));
    this.#others = others.set(form, this);
  }

  /** The same prices, for requests that carry schemas in another form. */
  withSchemas(form: SchemaForm): Pricer {
    return this.#others.get(form) ?? new Pricer(this.basis, form, this.#others);
  }

  declarationChars(declaration: Declaration): number {
    const known = this.#measured.get(declaration);
    if (known !== undefined) return known;
    const { model, piVersion } = this.basis;
    const schema = isObject(declaration.parameters) ? declaration.parameters : {};
    const chars = this.#measured.get(schema) ?? schemaChars(this.#form(schema), model, piVersion);
    const total = envelopeChars(declaration, model) + chars;
    this.#measured.set(schema, chars).set(declaration, total);
    return total;
  }

  /** False for most tools, which spares a pass over thousands their lists. */
  hasPromptLines({ name, promptGuidelines }: Tool): boolean {
    return promptGuidelines !== undefined || this.#snippets.has(name);
  }

  /** The lines that a tool has in the system prompt. */
  promptLines(tool: Tool): string[] {
    return [...this.snippetOf(tool), ...this.guidelinesOf(tool)];
  }

  /** A tool's line in the prompt's list of tools, if it has one. */
  snippetOf({ name }: Tool): string[] {
    return this.#snippets.has(name) ? [`${name}: ${this.#snippets.get(name)}`] : [];
  }

  guidelinesOf({ promptGuidelines = [] }: Tool): string[] {
    if (this.basis.hasCustomPrompt || promptGuidelines.length === 0) return [];
    return [...new Set(promptGuidelines.map((guideline) => guideline.trim()))].filter(Boolean);
  }

  codemodeEffect(catalog: Catalog, active: readonly Tool[], isListed = (_tool: Tool) => true): CodemodeEffect {
    if (!this.basis.previewCodemode || !active.some(isCodemode)) return NO_CODEMODE;
    const registered = [...catalog.tools.values(), ...catalog.internalTools.values()];
    return this.basis.previewCodemode(registered.filter(isListed), active);
  }

  bill({ catalog, masked }: Pick<Policy, "catalog" | "masked">, names: Iterable<string>): Bill {
    const tools = registeredTools(catalog, names);
    const chars = new Map<string, number>();
    const charge = chargeTo(chars);
    const codemode = tools.find(isCodemode);
    const preview = this.basis.previewCodemode ?? ((): CodemodeEffect => NO_CODEMODE);
    // A masked tool is kept out of codemode's listing.
    const isListed = ({ name, exposure }: Tool): boolean => exposure !== "codemode" || !masked.has(name);
    const { descriptions, hidden, section } = this.codemodeEffect(catalog, tools, isListed);

    const declared = tools.filter(({ name }) => !hidden.has(name));
    for (const tool of declared) {
      const description = descriptions.get(tool.name);
      chars.set(tool.name, this.declarationChars(description === undefined ? tool : { ...tool, description }));
    }
    this.#chargePrompt(catalog, declared, charge);

    if (codemode) {
      charge([codemode], textChars(section));
      for (const [name, size] of this.usageChars((name) => !masked.has(name)))
        chars.set(name, (chars.get(name) ?? 0) + size);
      const listed = tools.filter(({ name }) => hidden.has(name));
      const listings = listingChars(catalog, codemode, listed, preview);
      // Pi 1.6 cuts the listing to a budget, so its parts can add up to more than the whole.
      const scale = Math.min(1, (chars.get(codemode.name) ?? 0) / sum(listings.map(([, size]) => size)));
      for (const [members, size] of listings) {
        const share = Math.floor(size * scale);
        charge(members, share, (tool) => this.withSchemas(leanSchema).declarationChars(tool));
        charge([codemode], -share);
      }
    }
    return { chars, total: sum(chars.values()), undeclared: hidden };
  }

  /** What each tool that is on has in the script section, with its share of the section's frame. */
  usageChars(isOn: (tool: string) => boolean): Map<string, number> {
    const section = this.basis.scriptSection;
    if (!section) return new Map();
    const chars = new Map(
      section.items.flatMap(([tool, item]) => (isOn(tool) ? [[tool, textChars(`\n${item}`)]] : [])),
    );
    const whole = textChars(`\n\n<${section.name}>\n${sectionText(section, isOn)}\n</${section.name}>`);
    const frame = whole - sum(chars.values());
    return new Map([...chars].map(([tool, size], at) => [tool, size + Math.floor((frame + at) / chars.size)]));
  }

  /** Pi prints a shared guideline once. If a tool that cannot be switched has it, no toolset pays for it. */
  #chargePrompt({ ownerOf }: Catalog, tools: readonly Tool[], charge: Charge): void {
    const inPrompt = tools.filter((tool) => this.hasPromptLines(tool));
    const uses = inPrompt.flatMap((tool) => this.promptLines(tool).map((line) => ({ line, tool })));
    for (const [line, shared] of Map.groupBy(uses, ({ line }) => line)) {
      const carriers = shared.map(({ tool }) => tool);
      const fixed = carriers.filter(({ name }) => !ownerOf.has(name));
      charge(fixed.length > 0 ? fixed : carriers, textChars(`- ${line}\n`));
    }
  }
}

/** Divides characters among tools in whole numbers that lose none. */
function chargeTo(account: Map<string, number>): Charge {
  return (tools, chars, weightOf = () => 1) => {
    let weightLeft = sum(tools.map(weightOf));
    let charsLeft = chars;
    for (const tool of tools) {
      const share = Math.round((charsLeft * weightOf(tool)) / weightLeft);
      account.set(tool.name, (account.get(tool.name) ?? 0) + share);
      weightLeft -= weightOf(tool);
      charsLeft -= share;
    }
  };
}
