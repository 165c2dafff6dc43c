import type { ModelOptions } from "../../test/support/model/config.ts";
import type { ModelRequest } from "../../test/support/model/request.ts";

/** A window and prices like a real model's, so that cost reports have something to show. */
export const STAND_IN: ModelOptions = {
  id: "stand-in",
  contextWindow: 200_000,
  cost: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 },
};

function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** The stand-in's answer to every prompt: what the request carried. */
export function describeRequest({ raw, body, tools }: ModelRequest): string {
  const whole = `The whole request was ${count(raw.length, "character")}.`;
  if (tools.length === 0) return `I am a stand-in model, and I was sent no tools. ${whole}`;
  const size = count(JSON.stringify(body.tools).length, "character");
  const names = tools.map((name) => `\`${name}\``).join(", ");
  return `I am a stand-in model, and I was sent ${count(tools.length, "tool")} in ${size}. ${whole}\n\n${names}`;
}
