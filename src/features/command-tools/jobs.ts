import { randomBytes } from "node:crypto";
import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { LIMITS } from "../../policy/limits.ts";
import { Refusal } from "../../util/refusal.ts";
import { listed, quoted } from "../../util/text.ts";
import type { Outcome } from "./outcome.ts";
import { Reaper } from "./reaper.ts";
import type { Launch, Run } from "./run-command.ts";

export interface Job extends Run {
  /** Random, so that an id from before a reload never means another job. */
  readonly id: string;
  readonly name: string;
  readonly input: string;
  readonly startedAt: number;
}

/** Every command that runs in one session, and the results that `wait` may still ask for. */
export class Jobs {
  readonly #reaper = new Reaper();
  readonly #running = new Map<string, Job>();
  readonly #handedOut = new Map<string, Job>();
  #stops = 0;

  get running(): Job[] {
    return [...this.#running.values()];
  }

  get hasHandedOut(): boolean {
    return this.#handedOut.size > 0;
  }

  async start(launch: Launch, input: string, signal: AbortSignal | undefined): Promise<Job> {
    const stops = this.#stops;
    const { runCommand } = await import("./run-command.ts");
    if (signal?.aborted || stops !== this.#stops) throw new Refusal(`${launch.name} was cancelled before it started.`);
    if (this.#running.size >= LIMITS.runningCommands) {
      throw new Refusal(`${LIMITS.runningCommands} commands are running, which is the limit. Wait for some to end.`);
    }
    const id = `${launch.name}-${randomBytes(4).toString("hex")}`;
    const job = { ...runCommand(launch, this.#reaper), id, name: launch.name, input, startedAt: Date.now() };
    this.#running.set(id, job);
    void job.outcome.then(() => this.#running.delete(id));
    return job;
  }

  /** Keeps a job's result for `wait`, now that a script has its id. */
  handOut(job: Job): void {
    this.#handedOut.set(job.id, job);
    const finished = [...this.#handedOut.keys()].filter((id) => !this.#running.has(id));
    for (const id of finished.slice(0, -LIMITS.finishedJobs)) this.#handedOut.delete(id);
  }

  has(id: string): boolean {
    return this.#handedOut.has(id);
  }

  find(id: string): Job {
    const job = this.#running.get(id) ?? this.#handedOut.get(id);
    if (job) return job;
    const running = this.#running.size > 0 ? `Running: ${listed([...this.#running.keys()])}.` : "None is running.";
    throw new Refusal(`There is no job ${quoted(id)}. Jobs end with their session and at a reload. ${running}`);
  }

  /** Also ends what finished commands left in the background. */
  async stopAll(why: string): Promise<void> {
    this.#stops++;
    const ended = this.#reaper.end();
    for (const job of this.running) job.stop(why);
    await ended;
  }
}

/** The job's outcome, or nothing if the time runs out or the signal fires first. */
export function outcomeWithin(job: Job, ms: number | undefined, signal?: AbortSignal): Promise<Outcome | undefined> {
  return new Promise((resolve) => {
    const settle = (outcome?: Outcome): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      resolve(outcome);
    };
    const giveUp = (): void => settle();
    const timer = ms === undefined ? undefined : setTimeout(giveUp, ms);
    signal?.addEventListener("abort", giveUp);
    if (signal?.aborted) giveUp();
    void job.outcome.then(settle);
  });
}

export const TEXT_OR_JOB = Type.Union([Type.String(), Type.Object({ job: Type.String() })]);

/** A script gets the text, an error, or `{ job }` while there is no outcome yet. */
export function resultOf(job: Job, outcome: Outcome | undefined): AgentToolResult<undefined> {
  if (outcome && !outcome.ok) throw new Error(outcome.text);
  const value = outcome?.text ?? { job: job.id };
  const text = outcome?.text ?? JSON.stringify(value);
  return { content: [{ type: "text", text }], structuredContent: value, details: undefined };
}
