import type { Catalog } from "../../../policy/catalog.ts";
import type { Named } from "../../../policy/names.ts";
import { KEY_PREFIX } from "../../../policy/toolset.ts";
import { mcpIdentity } from "../../../policy/toolset-ids.ts";
import { oneLine } from "../../../util/text.ts";

/** Which toolset a name in the history belongs to. The history may name tools and toolsets that are gone by now. */
export class Owners {
  readonly #byId = new Map<string, Named>();
  readonly #idOfKey = new Map<string, string>();
  readonly #idOfTool = new Map<string, string>();

  constructor({ known, ownerOf }: Catalog) {
    for (const { id, label, persistKey, unregistered } of known.values()) {
      this.#byId.set(id, { id: oneLine(id), label: oneLine(label) });
      this.#idOfKey.set(persistKey, id);
      for (const tool of unregistered) this.#idOfTool.set(tool, id);
    }
    for (const [tool, { id }] of ownerOf) this.#idOfTool.set(tool, id);
  }

  /** The toolset whose choices are stored under a `customType`, if any is. */
  idOfKey(key: string): string | undefined {
    return this.#idOfKey.get(key) ?? (key.startsWith(KEY_PREFIX) ? key.slice(KEY_PREFIX.length) : undefined);
  }

  toolsetsOf(tools: readonly string[], ids: readonly string[]): Named[] {
    if (ids.length === 0 && !tools.some((tool) => this.#idOfTool.has(tool) || serverOf(tool))) return [];
    const owning = tools.flatMap((tool) => this.#idOfTool.get(tool) ?? serverOf(tool) ?? []);
    return [...new Set([...ids, ...owning])].map((id) => this.named(id));
  }

  /** The same object for the same id. */
  named(id: string): Named {
    const named = this.#byId.get(id) ?? { id: oneLine(id), label: oneLine(id).replace(/^tbox\.\w+@/, "") };
    this.#byId.set(id, named);
    return named;
  }
}

function serverOf(tool: string): string | undefined {
  const server = /^mcp__(.+?)__/.exec(tool)?.[1];
  return server === undefined ? undefined : mcpIdentity(server).id;
}
