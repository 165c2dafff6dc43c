import { CODEMODE_TOOL } from "../../cost/codemode.ts";
import { describeEstimate, estimate } from "../../cost/estimate.ts";
import type { Activation } from "../../pi/activation.ts";
import { flaggedChoice } from "../../pi/workarounds/tool-flags.ts";
import { isAwaited } from "../../policy/toolset.ts";
import { offeredTools } from "../../store/metering.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Needs } from "../feature.ts";

type Uses = Needs<"store" | "refresh" | "activationFor">;

/** Keeps Pi's codemode active while a command tool is on, and says what that costs. */
export class Codemode {
  readonly activation: Activation;
  readonly #session: Uses;
  #wasOurs = false;
  #isForTools = false;

  constructor(session: Uses) {
    this.#session = session;
    this.activation = session.activationFor("command-tools");
  }

  get #isOurs(): boolean {
    return this.activation.owned().includes(CODEMODE_TOOL);
  }

  follow(tools: readonly string[], hasJobs: boolean): void {
    const { catalog, masked } = this.#session.store.getState();
    this.#isForTools = tools.some((tool) => !masked.has(tool));
    const isNeeded = this.#isForTools
      ? catalog.tools.has(CODEMODE_TOOL) && !masked.has(CODEMODE_TOOL) && flaggedChoice(CODEMODE_TOOL, false) !== false
      : this.#isOurs && (hasJobs || othersNeedIt(this.#session.refresh()));
    this.activation.want(isNeeded ? [CODEMODE_TOOL] : []);
  }

  /** A sentence if we have switched it since the last call. */
  takeNews(): string {
    if (this.#wasOurs === this.#isOurs) return "";
    this.#wasOurs = this.#isOurs;
    const isActive = this.#session.refresh().active.has(CODEMODE_TOOL);
    return this.#isOurs || isActive ? this.describeCost() : "No command tool is on, so codemode is off again.";
  }

  /** Empty unless it is active because of us. */
  describeCost(): string {
    const snapshot = this.#session.store.getState();
    if (!this.#isOurs || !this.#isForTools || !snapshot.active.has(CODEMODE_TOOL)) return "";
    const others = offeredTools(snapshot).filter((name) => name !== CODEMODE_TOOL);
    const chars = snapshot.bill().total - snapshot.pricer().bill(snapshot, others).total;
    const effect = `${chars < 0 ? "saves" : "adds"} ${describeEstimate(estimate(Math.abs(chars), snapshot.tariff()))}`;
    const later = snapshot.catalog.toolsets.values().some(isAwaited) ? ", and more as MCP servers connect" : "";
    return `Your command tools keep codemode on, which ${effect}${later}. It goes off with the last of them.`;
  }
}

/** An MCP server or an extension that found codemode active did not ask for it. */
function othersNeedIt({ catalog, masked }: Snapshot): boolean {
  return (
    catalog.hasCodemodeServer ||
    catalog.tools.values().some(({ name, exposure }) => exposure === "codemode" && !masked.has(name))
  );
}
