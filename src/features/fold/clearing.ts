// On a model that binds its reasoning, Anthropic's server can clear old results itself and keep that reasoning valid.
// We have not been able to try this against the real service, so every answer is checked for harm.
import type { Account } from "../../cost/account.ts";
import type { Tariff } from "../../cost/tariff.ts";
import { kindOfTool } from "../../history/result-kinds.ts";
import type { Timeline } from "../../history/timeline.ts";
import { promptTokens } from "../../history/turn.ts";
import { itemsIn, type JsonObject, objectIn, stringsIn } from "../../util/json.ts";
import { isProtected } from "./keeping.ts";
import type { Terms } from "./settings.ts";

const BETA = "context-management-2025-06-27";
/** Each clearing loses the cache, so it waits until there is much to clear. */
const TRIGGER = { tokens: 100_000, mostOfRoom: 0.6 };
const LEAST_CLEARED_OF_TRIGGER = 0.3;
const KEPT_CALLS = 10;
/** So many lost caches among so many requests are more than clearing repays. */
const TOO_MANY_LOSSES = { losses: 3, requests: 10 };

export const STOP_REASONS = {
  refused: "the provider refused a request for it",
  cache: "it lost the cache again and again",
};

export function isStop(state: unknown): state is keyof typeof STOP_REASONS {
  return state === "refused" || state === "cache";
}

export function mayClear({ model, isBound }: Tariff): boolean {
  return isBound && model?.provider === "anthropic" && model.api === "anthropic-messages";
}

/** `room` is the tokens that the conversation may reach. A setting that another extension has made stands. */
export function withClearing(payload: JsonObject, timeline: Timeline, terms: Terms, room: number): JsonObject {
  const trigger = Math.round(Math.min(TRIGGER.tokens, room * TRIGGER.mostOfRoom));
  const edit = {
    type: "clear_tool_uses_20250919",
    trigger: { type: "input_tokens", value: trigger },
    keep: { type: "tool_uses", value: KEPT_CALLS },
    clear_at_least: { type: "input_tokens", value: Math.round(trigger * LEAST_CLEARED_OF_TRIGGER) },
    exclude_tools: sparedTools(payload, timeline, terms),
  };
  return {
    ...payload,
    betas: [...new Set([...stringsIn(payload.betas), BETA])],
    context_management: { edits: [edit] },
  };
}

/** The server knows results only by their tool, so one that must stay spares all of that tool's. */
function sparedTools(payload: JsonObject, { results, firstKept }: Timeline, terms: Terms): string[] {
  const staying = results.all.filter(
    (result) => result.index >= firstKept && (result.kind || isProtected(result, terms)),
  );
  const called = staying.map(({ call, message }) => call?.name ?? message.toolName);
  const declared = stringsIn(itemsIn(payload.tools).map((tool) => objectIn(tool).name));
  // Under a subscription, Pi changes the letter case of some names.
  const spelled = called.map((name) => declared.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
  return [...new Set([...declared.filter((name) => kindOfTool(name) || terms.isExempt(name)), ...spelled])].sort();
}

/** Why clearing has to stop, if the latest answers show that. */
export function harmOfClearing({ timeline, steps }: Account): keyof typeof STOP_REASONS | undefined {
  if (/context[_-]management|clear_tool_uses/.test(timeline.gap.failure?.errorMessage ?? "")) return "refused";
  const lost = steps.slice(-TOO_MANY_LOSSES.requests).filter(({ turn, usage, cached, loss }) => {
    const wasWarm = turn.gap.isClearing && !loss && turn.gap.batches.length === 0;
    return wasWarm && usage.cacheWrite > 0 && usage.cacheRead < Math.min(cached, promptTokens(usage)) / 2;
  });
  return lost.length >= TOO_MANY_LOSSES.losses ? "cache" : undefined;
}
