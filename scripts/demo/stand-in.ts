import type { ModelOptions } from "../../test/support/model/config.ts";
import { type Json, type ModelRequest, textOf } from "../../test/support/model/request.ts";
import type { Reply } from "../../test/support/model/server.ts";
import { LOG_PATHS } from "./project.ts";

/** A window and prices like a real model's, so that cost reports have something to show. */
export const STAND_IN: ModelOptions = {
  id: "stand-in",
  contextWindow: 200_000,
  cost: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 },
};

function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** For a conversation's first prompt it searches, calls and reads, as far as its tools allow. Then it answers. */
export function standIn(request: ModelRequest): Reply {
  const asked = runAsAsked(request);
  if (asked) return asked;
  const calls = [
    { tool: "toolbox", args: { action: "search", query: "read the knowledge graph" } },
    { tool: "toolbox", args: { action: "call", tool: "mcp__memory__read_graph", arguments: {} } },
    ...[...LOG_PATHS, "logs/missing.log"].map((path) => ({ tool: "read", args: { path } })),
  ].filter(({ tool }) => request.tools.includes(tool));
  return (promptsOf(request).length === 1 && calls[request.toolResults.length]) || describeRequest(request);
}

function promptsOf({ body }: ModelRequest): string[] {
  return body.messages.flatMap(({ role, content }: Json) => (role === "user" ? textOf(content) : []));
}

/** For the one prompt that it understands: "use <command tool> <input>". */
function runAsAsked(request: ModelRequest): Reply | undefined {
  const [, name, input] = /^use (\w+)\s*(.*)/is.exec(promptsOf(request).at(-1) ?? "") ?? [];
  if (!name || !request.tools.includes("codemode")) return undefined;
  if (request.body.messages.at(-1).role === "tool") return `I am a stand-in model, and that is what ${name} gave.`;
  return { tool: "codemode", args: { code: `return await tools.${name}(${JSON.stringify(input)})` } };
}

function describeRequest({ raw, body, tools, toolResults }: ModelRequest): string {
  const folded = toolResults.filter(({ text }) => text.startsWith("[Folded ")).length;
  const whole = `The whole request was ${count(raw.length, "character")}, with ${folded} of ${count(toolResults.length, "result")} folded. /tbox context accounts for it.`;
  if (tools.length === 0) return `I am a stand-in model, and I was sent no tools. ${whole}`;
  const size = count(JSON.stringify(body.tools).length, "character");
  const names = tools.map((name) => `\`${name}\``).join(", ");
  return `I am a stand-in model, and I was sent ${count(tools.length, "tool")} in ${size}. ${whole}\n\n${names}`;
}
