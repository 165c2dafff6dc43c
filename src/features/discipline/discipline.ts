import type { Activation } from "../../pi/activation.ts";
import { flaggedChoice } from "../../pi/workarounds/tool-flags.ts";
import { isBuiltIn } from "../../policy/tool.ts";
import type { Needs } from "../feature.ts";
import { absentProgram, piCanDownload } from "./programs.ts";
import { searchRules } from "./rules.ts";
import { settingOf } from "./setting.ts";

type Uses = Needs<"store" | "activationFor" | "activeTools">;

/** Any one of these keeps Pi from telling the model to search with bash. */
export const PI_SEARCH_TOOLS = ["grep", "find", "ls"];

/** One session's search discipline. */
export class Discipline {
  readonly activation: Activation;
  /** Tools whose program Pi tried and failed to download. */
  readonly failedDownloads = new Set<string>();
  readonly #session: Uses;

  constructor(session: Uses) {
    this.#session = session;
    this.activation = session.activationFor("discipline");
  }

  get enabled(): boolean {
    return settingOf(this.#session.store.getState()).enabled;
  }

  apply(insist = false): void {
    this.activation.want(this.enabled ? PI_SEARCH_TOOLS.filter((tool) => !this.obstacle(tool)) : [], insist);
  }

  /** Why a tool must not be activated or recommended. */
  obstacle(name: string): string | undefined {
    const { catalog, masked, isExcluded } = this.#session.store.getState();
    const tool = catalog.tools.get(name);
    const isTurnedDown = flaggedChoice(name, tool !== undefined && isBuiltIn(tool)) === false;
    if (isExcluded(name) || isTurnedDown) return "kept out by Pi's --tools or a like flag";
    if (!tool) return "not registered";
    if (masked.has(name)) return masked.get(name) === "on-demand" ? "on demand in /tbox" : "switched off in /tbox";
    const program = this.missingProgram(name);
    return program && `needs ${program}, which is missing and cannot be downloaded: install it`;
  }

  missingProgram(name: string): string | undefined {
    const tool = this.#session.store.getState().catalog.tools.get(name);
    // An extension's tool of the same name has needs of its own.
    if (!tool || !isBuiltIn(tool) || (piCanDownload() && !this.failedDownloads.has(name))) return undefined;
    return absentProgram(name);
  }

  /** The active tools that a request declares. `hiddenTools` are those that Pi leaves out, as for codemode only. */
  declared(hiddenTools: readonly string[] = []): string[] {
    const { masked } = this.#session.store.getState();
    const hidden = new Set(hiddenTools);
    return this.#session.activeTools().filter((name) => !masked.has(name) && !hidden.has(name));
  }

  rules(hiddenTools?: readonly string[]): string {
    return this.enabled ? this.rulesFor(this.declared(hiddenTools)) : "";
  }

  rulesFor(declared: readonly string[]): string {
    const usable = declared.filter((name) => !this.missingProgram(name));
    return searchRules(new Set(usable), absentProgram("grep") === undefined);
  }
}
