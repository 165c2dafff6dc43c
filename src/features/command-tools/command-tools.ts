import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ScriptSection } from "../../cost/script-section.ts";
import type { Needs } from "../feature.ts";
import { admit, type Candidate } from "./admission.ts";
import { Codemode } from "./codemode.ts";
import { commandTool, usagesOf } from "./command-tool.ts";
import { createDiscoverer, DISTRUST, type Discovery } from "./discovery.ts";
import { Jobs } from "./jobs.ts";
import { commandIdentity, WAIT_NAMES } from "./names.ts";
import { hidden, Registrar, type Wanted } from "./registrar.ts";
import { waitTool } from "./wait-tool.ts";

type Uses = Needs<
  "store" | "refresh" | "activationFor" | "registerTools" | "priceSection" | "activeTools" | "allTools"
>;

/** The definitions on disk, and what became of each. */
export interface Inventory extends Omit<Discovery, "files"> {
  readonly candidates: readonly Candidate[];
  /** The tool that awaits jobs, unless `--tools` keeps it out. */
  readonly waitName: string | undefined;
  readonly usages: ScriptSection;
}

/** Keeps one session's tools in step with the definition files. */
export class CommandTools {
  readonly jobs = new Jobs();
  readonly codemode: Codemode;
  readonly #session: Uses;
  readonly #registrar: Registrar;
  readonly #discover = createDiscoverer();
  #admitted: readonly string[] | undefined;

  constructor(session: Uses) {
    this.#session = session;
    this.#registrar = new Registrar(session);
    this.codemode = new Codemode(session);
  }

  async sync(ctx: ExtensionContext, reviewing = false): Promise<Inventory> {
    const { files, ...discovery } = await this.#discover(ctx, reviewing);
    const { isExcluded } = this.#session.store.getState();
    const otherTools = files.length > 0 || this.jobs.hasHandedOut ? this.#registrar.otherTools() : new Map();
    const candidates = admit(files, { distrust: discovery.trust && DISTRUST[discovery.trust], otherTools, isExcluded });
    const waitName = WAIT_NAMES.find((name) => !otherTools.has(name) && !isExcluded(name));
    const admitted = candidates.filter(({ barrier }) => !barrier);
    const usages = usagesOf(admitted, waitName);
    this.#session.priceSection(usages);

    this.#register(admitted, waitName);
    if (admitted.length > 0) {
      // Only a registered tool has a toolset, so only now is it known which of the new ones are off.
      this.#session.refresh();
      this.#register(admitted, waitName);
    }
    this.#admitted = admitted.map(({ tool }) => tool);
    this.followSwitches();
    return { ...discovery, candidates, waitName, usages };
  }

  followSwitches(): void {
    if (this.#admitted) this.codemode.follow(this.#admitted, this.jobs.running.length > 0);
  }

  #register(admitted: readonly Candidate[], waitName: string | undefined): void {
    const { masked } = this.#session.store.getState();
    const wanted = admitted.map((candidate): Wanted => {
      const tool = commandTool(candidate, this.jobs, waitName);
      const isOff = masked.has(candidate.tool);
      const version = JSON.stringify([candidate, waitName, isOff]);
      const problem = candidate.error && `Its definition was invalid when last read: ${candidate.error}`;
      return { tool: isOff ? hidden(tool) : tool, role: { ...commandIdentity(candidate.tool), problem }, version };
    });
    if (waitName !== undefined && (admitted.length > 0 || this.jobs.hasHandedOut)) {
      wanted.push({ tool: waitTool(waitName, this.jobs), role: "internal", version: waitName });
    }
    this.#registrar.keep(wanted);
  }
}
