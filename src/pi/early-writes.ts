import type { Catalog } from "../policy/catalog.ts";
import type { ToolSource } from "../policy/tool.ts";
import { isCalledBy } from "./workarounds/caller.ts";

/** Extensions that load before us get their `session_start` first. This notes who took which tool away meanwhile. */
export class EarlyWrites {
  readonly #takers = new Map<string, ((source: ToolSource) => boolean)[]>();
  #active: ReadonlySet<string> = new Set();

  /** Called inside the change, while the stack still shows who is making it. */
  notice(names: readonly string[]): void {
    const active = new Set(names);
    const taken = this.#active.difference(active);
    this.#active = active;
    if (taken.size === 0) return;
    const isCaller = isCalledBy();
    for (const name of taken) this.#takers.set(name, [...(this.#takers.get(name) ?? []), isCaller]);
  }

  /** The tools that their own extension put to sleep. */
  byOwners({ tools, ownerOf }: Catalog): string[] {
    return [...this.#takers].flatMap(([name, takers]) => {
      const tool = tools.get(name);
      if (!tool || ownerOf.get(name)?.isAuthored) return [];
      return takers.some((isCaller) => isCaller(tool.sourceInfo)) ? name : [];
    });
  }
}
