import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Static, Type } from "typebox";
import { isObject } from "../../util/json.ts";
import { LONGEST_DELAY_MS } from "./definition.ts";
import { type Jobs, outcomeWithin, resultOf, TEXT_OR_JOB } from "./jobs.ts";

export function waitTool(name: string, jobs: Jobs): ToolDefinition {
  const parameters = Type.Object(
    {
      job: Type.String({ description: "The id that a command returned as { job }" }),
      timeout_ms: Type.Optional(Type.Number({ minimum: 0, description: "Return { job } again after this long" })),
      stop: Type.Optional(Type.Boolean({ description: "End the job, and return what it has printed" })),
    },
    { additionalProperties: false },
  );
  return {
    name,
    label: name,
    description: "Waits for a command that returned { job }, in this script or an earlier one, and gives its result.",
    parameters,
    outputSchema: TEXT_OR_JOB,
    exposure: "deferred",
    prepareArguments: (given) => {
      // Scripts also pass the bare id, or put the whole of a command's { job } in its place.
      if (isObject(given)) return isObject(given.job) ? { ...given, job: given.job.job } : given;
      if (typeof given !== "string") return given;
      if (jobs.has(given)) return { job: given };
      throw new Error(`${name} takes { job }. A command that returned a string has ended, and that is its result.`);
    },
    async execute(_id, params, signal) {
      const { job: id, timeout_ms, stop } = params as Static<typeof parameters>;
      const job = jobs.find(id);
      if (stop && jobs.running.includes(job)) {
        job.stop("on request");
        return resultOf(job, { ...(await job.outcome), ok: true });
      }
      // A cancelled wait leaves the job running for a later one.
      return resultOf(job, await outcomeWithin(job, timeout_ms && Math.min(timeout_ms, LONGEST_DELAY_MS), signal));
    },
  };
}
