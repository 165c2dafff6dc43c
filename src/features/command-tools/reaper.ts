import { setTimeout as delay } from "node:timers/promises";
import { signalGroup, withDescendantGroups } from "./process-groups.ts";

/** How long a command has to clean up after SIGTERM. */
const GRACE_MS = 1_000;

/** Answers for each command's process group until it is empty, which may be long after the command has ended. */
export class Reaper {
  readonly #groups = new Set<number>();
  readonly #endings = new Map<number, Promise<void>>();
  #sweeper: NodeJS.Timeout | undefined;

  watch(group: number): void {
    this.#groups.add(group);
    if (this.#sweeper) return;
    // An empty group's number can be given to a stranger, so it must not stay on the list.
    this.#sweeper = setInterval(() => this.sweep(), 1_000).unref();
    process.on("exit", this.#killAll);
    // First, and gone before the others run: they end Pi only if no listener of another kind is left.
    process.prependListener("SIGINT", this.#onInterrupt);
  }

  /** Ends the given groups, or all, with their descendants. Each gets one SIGTERM, however often it is named. */
  async end(groups: readonly number[] = [...this.#groups]): Promise<void> {
    const fresh = groups.filter((group) => this.#groups.has(group) && !this.#endings.has(group));
    if (fresh.length > 0) {
      const ending = this.#terminate(fresh).then(() => {
        for (const group of fresh) this.#endings.delete(group);
      });
      for (const group of fresh) this.#endings.set(group, ending);
    }
    await Promise.all(groups.map((group) => this.#endings.get(group)));
  }

  sweep(): void {
    for (const group of this.#groups) if (!signalGroup(group, 0)) this.#groups.delete(group);
    if (this.#groups.size > 0) return;
    clearInterval(this.#sweeper);
    this.#sweeper = undefined;
    process.off("exit", this.#killAll);
    process.off("SIGINT", this.#onInterrupt);
  }

  async #terminate(groups: readonly number[]): Promise<void> {
    let left = withDescendantGroups(groups).filter((group) => signalGroup(group, "SIGTERM"));
    for (const group of left) this.watch(group);
    for (const deadline = Date.now() + GRACE_MS; left.length > 0 && Date.now() < deadline; ) {
      await delay(10);
      left = left.filter((group) => signalGroup(group, 0));
    }
    kill(left);
    for (const group of left) this.#groups.delete(group);
    this.sweep();
  }

  readonly #killAll = (): void => {
    kill([...this.#groups]);
    this.#groups.clear();
    this.sweep();
  };

  /** Outside its interface Pi dies of Ctrl+C with no event, and the terminal's signal does not reach our groups. */
  readonly #onInterrupt = (): void => {
    this.#killAll();
    if (process.listenerCount("SIGINT") === 0) process.kill(process.pid, "SIGINT");
  };
}

function kill(groups: readonly number[]): void {
  if (groups.length > 0) for (const group of withDescendantGroups(groups)) signalGroup(group, "SIGKILL");
}
