import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { OwnToolRole } from "../../policy/catalog.ts";
import type { Needs } from "../feature.ts";
import { toolNameOf } from "./names.ts";

type Uses = Needs<"registerTools" | "allTools">;

/** `version` differs whenever the tool would behave differently. */
export interface Wanted {
  readonly tool: ToolDefinition;
  readonly role: OwnToolRole;
  readonly version: string;
}

/** Keeps Pi's registry equal to a list of tools, registering only what changed: each registration costs milliseconds. */
export class Registrar {
  readonly #session: Uses;
  readonly #registered = new Map<string, Wanted>();

  constructor(session: Uses) {
    this.#session = session;
  }

  /** Where every tool but ours comes from, by the name that scripts use. */
  otherTools(): Map<string, string> {
    const others = this.#session
      .allTools()
      .filter(({ name, parameters }) => this.#registered.get(name)?.tool.parameters !== parameters);
    return new Map(
      others.map(({ name, sourceInfo: { source, path } }) => [toolNameOf(name), source === "builtin" ? "Pi" : path]),
    );
  }

  keep(wanted: readonly Wanted[]): void {
    const names = new Set(wanted.map(({ tool }) => tool.name));
    const withdrawn = [...this.#registered.values()]
      .filter(({ tool }) => !names.has(tool.name))
      .map(({ tool }): Wanted => ({ tool: hidden(tool), role: "withdrawn", version: "withdrawn" }));
    const changed = [...wanted, ...withdrawn].filter(
      ({ tool, version }) => this.#registered.get(tool.name)?.version !== version,
    );
    for (const change of changed) this.#registered.set(change.tool.name, change);
    this.#session.registerTools(changed);
  }
}

/** Out of reach of scripts, `ALL_TOOLS` and `tool_search`. */
export function hidden(tool: ToolDefinition): ToolDefinition {
  return { ...tool, exposure: "hidden" };
}
