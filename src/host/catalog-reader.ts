import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { TSchema } from "typebox";
import {
  buildCatalog,
  type Catalog,
  type ConfiguredServer,
  type OwnToolRole,
  type ToolsetSpec,
} from "../core/catalog.ts";
import type { Tool } from "../core/tool.ts";
import { readRegistry } from "../masking/registry.ts";

/** Builds the catalog from Pi's tools, and returns the same one for as long as nothing in it changed. */
export class CatalogReader {
  readonly #pi: ExtensionAPI;
  /** Keyed by schema object, not by name: another extension may have won a name that we asked for. */
  readonly #ownSchemas = new WeakMap<object, OwnToolRole>();
  #last: { tools: readonly Tool[]; declarations: string; catalog: Catalog } | undefined;

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  registerOwnTool<Schema extends TSchema, Details>(tool: ToolDefinition<Schema, Details>, role: OwnToolRole): void {
    this.#ownSchemas.set(tool.parameters, role);
    this.#pi.registerTool(tool);
  }

  read(servers: readonly ConfiguredServer[]): Catalog {
    const tools = this.#pi.getAllTools();
    const specs: readonly ToolsetSpec[] = readRegistry();
    // A spec's names can change with no event.
    const declarations = JSON.stringify([specs, servers]);
    if (this.#last?.declarations === declarations && sameTools(this.#last.tools, tools)) return this.#last.catalog;

    const ownRoles = new Map<string, OwnToolRole>();
    for (const { name, parameters } of tools) {
      const role = this.#ownSchemas.get(parameters);
      if (role) ownRoles.set(name, role);
    }
    this.#last = { tools, declarations, catalog: buildCatalog({ tools, specs, servers, ownRoles }) };
    return this.#last.catalog;
  }
}

function sameTools(before: readonly Tool[], after: readonly Tool[]): boolean {
  return (
    before.length === after.length &&
    before.every(({ name, description, parameters, exposure }, index) => {
      const tool = after[index];
      return (
        tool?.name === name &&
        tool.description === description &&
        tool.parameters === parameters &&
        tool.exposure === exposure
      );
    })
  );
}
