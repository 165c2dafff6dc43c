import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { TSchema } from "typebox";
import { buildCatalog, type Catalog, type ConfiguredServer, type OwnToolRole } from "../policy/catalog.ts";
import type { Skill } from "../policy/skills.ts";
import { ANCHOR_TOOL, type Tool } from "../policy/tool.ts";
import { mcpServerName } from "../policy/toolset-ids.ts";
import { objectIn, stringsIn } from "../util/json.ts";
import { sameItems } from "../util/lists.ts";
import { readRegistry, registryValues } from "./masking/registry.ts";

/** Builds the catalog from Pi's tools, and returns the same one for as long as nothing in it changed. */
export class CatalogReader {
  readonly #pi: ExtensionAPI;
  /** Keyed by schema object, not by name: another extension may have won a name that we asked for. */
  readonly #ownSchemas = new WeakMap<object, OwnToolRole>();
  #last: { tools: readonly Tool[]; declarations: readonly unknown[]; catalog: Catalog } | undefined;
  #registered: readonly object[] = [];
  #isStale = true;
  #resourceServers: readonly string[] | undefined;
  #adapterServers: readonly string[] | undefined;
  #skills: readonly Skill[] = [];

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  registerOwnTool<Schema extends TSchema, Details>(tool: ToolDefinition<Schema, Details>, role: OwnToolRole): void {
    this.#ownSchemas.set(tool.parameters, role);
    this.#pi.registerTool(tool);
    this.invalidate();
  }

  /** Pi makes a loadout's tool objects anew at every registration. */
  noticeRegistered(registered: readonly object[]): void {
    if (!sameItems(registered, this.#registered)) this.invalidate();
    this.#registered = registered;
  }

  noticeResourceServers(names: readonly string[] | undefined): void {
    this.#resourceServers = names?.map(mcpServerName);
  }

  noticeAdapterServers(names: readonly string[]): void {
    this.#adapterServers = names;
  }

  /**
   * Says whether any is new. Only a reload takes a skill away, so one that is missing here is one that another
   * extension keeps out of this prompt.
   */
  noticeSkills(skills: readonly Skill[]): boolean {
    const known = new Set(this.#skills.map(({ name }) => name));
    const given = new Set(skills.map(({ name }) => name));
    if (given.isSubsetOf(known)) return false;
    this.#skills = [...skills, ...this.#skills.filter(({ name }) => !given.has(name))];
    return true;
  }

  /** Pi's tools may have changed, so the next read asks for them. */
  invalidate(): void {
    this.#isStale = true;
  }

  read(servers: readonly ConfiguredServer[]): Catalog {
    const tools = this.#currentTools();
    // A spec's names can change with no event.
    const declarations = registryValues();
    const [resourceServers, adapterServers] = [this.#resourceServers, this.#adapterServers];
    const skills = this.#skills;
    declarations.push(JSON.stringify([servers, resourceServers, adapterServers]), skills);
    const last = this.#last;
    if (last && sameItems(last.declarations, declarations) && sameTools(last.tools, tools)) return last.catalog;

    const ownRoles = new Map<string, OwnToolRole>();
    for (const { name, parameters } of tools) {
      const role = this.#ownSchemas.get(objectIn(parameters));
      if (role) ownRoles.set(name, role);
    }
    this.#last = {
      tools,
      declarations,
      catalog: buildCatalog({
        tools,
        specs: readRegistry(),
        servers,
        ownRoles,
        resourceServers,
        adapterServers,
        skills,
      }),
    };
    return this.#last.catalog;
  }

  /** Pi copies every tool when asked. It need not be while the anchor is active, as that hears of each change. */
  #currentTools(): readonly Tool[] {
    const last = this.#isStale ? undefined : this.#last;
    this.#isStale = false;
    const isWatched = last?.catalog.internalTools.has(ANCHOR_TOOL) && this.#pi.getActiveTools().includes(ANCHOR_TOOL);
    return last && isWatched ? last.tools : readTools(this.#pi);
  }
}

/** Pi checks little of a definition, and extensions in plain JavaScript do not keep to its types. */
export function readTools(pi: ExtensionAPI): Tool[] {
  return pi.getAllTools().map((tool) => ({
    ...tool,
    description: typeof tool.description === "string" ? tool.description : "",
    // Pi takes whatever it can loop over, so a string is a guideline for each of its letters.
    promptGuidelines: tool.promptGuidelines ? stringsIn(Array.from(tool.promptGuidelines)) : undefined,
    namespace: typeof tool.namespace?.name === "string" ? tool.namespace : undefined,
  }));
}

function sameTools(before: readonly Tool[], after: readonly Tool[]): boolean {
  const isSame = ({ name, description, parameters, exposure }: Tool, index: number): boolean => {
    const tool = after[index];
    if (tool?.name !== name || tool.description !== description) return false;
    return tool.parameters === parameters && tool.exposure === exposure;
  };
  return before === after || (before.length === after.length && before.every(isSame));
}
