// What a past session is replayed under: today's models and settings, as far as they were also the session's.
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { modelKey, OFFERED_CAP } from "../config/caps.ts";
import type { World } from "../cost/account.ts";
import type { Model } from "../cost/wire.ts";
import { promptTokens } from "../history/turn.ts";
import { completeUsage, countedOnce } from "../history/usage.ts";
import { RECALL_TOOL } from "../policy/tool.ts";
import type { Outline } from "./levers.ts";

/** Pi checks a cap by an estimate, so requests may pass it by a little. */
const MOST_OVER_CAP = 1.25;

export interface Basis extends World {
  /** Where a model has a cap of ours, the tokens past which Pi would compact without it. */
  readonly uncapped: (model: Model) => number | undefined;
  /** Stands for all else that a statement depends on. */
  readonly terms: string;
}

/** Changes if a statement that has these models, each as `provider/id`, would. */
export function fingerprintOf(basis: Basis, models: readonly string[]): string {
  const facts = models.map((name) => {
    const model = modelNamed(basis, name);
    if (!model) return null;
    const { api, contextWindow, cost, promptCache, compat } = model;
    return [api, contextWindow, cost, promptCache, compat, basis.compaction(model), basis.uncapped(model)];
  });
  return JSON.stringify([basis.terms, facts]);
}

export function outlineOf(branch: readonly SessionEntry[], basis: Basis): Outline & { readonly world: World } {
  const answers: AssistantMessage[] = [];
  /** By model, the largest size that two requests in a row had, with no compaction between them. */
  const sustained = new Map<string, number>();
  let largest = 0;
  let previous = 0;
  let endsFolding = false;
  let hasCompacted = false;
  for (const entry of branch) {
    const message = entry.type === "message" ? entry.message : undefined;
    if (entry.type === "compaction") previous = 0;
    hasCompacted ||= entry.type === "compaction";
    if (message?.role === "system" && message.toolsRemoved?.some(isRecall)) endsFolding = false;
    if (message?.role === "system" && message.toolsAdded?.some(isRecall)) endsFolding = true;
    if (message?.role !== "assistant") continue;
    answers.push(message);
    const tokens = promptTokens(countedOnce(completeUsage(message.usage)));
    const key = modelKey({ provider: message.provider, id: message.model });
    sustained.set(key, Math.max(sustained.get(key) ?? 0, Math.min(previous, tokens)));
    largest = Math.max(largest, tokens);
    previous = tokens || previous;
  }

  // One request can be far over a cap, as Pi checks only between requests. The next is then under it again.
  const wentCapped = (model: Model): boolean =>
    (sustained.get(modelKey(model)) ?? 0) <= (basis.compaction(model)?.limit ?? 0) * MOST_OVER_CAP;
  const limits = new Map<Model, ReturnType<World["compaction"]>>();
  const world: World = {
    edit: basis.edit,
    findModel: (provider, id) => basis.findModel(provider, id) ?? recordedModel(answers, provider, id),
    compaction(model) {
      if (!limits.has(model)) {
        const today = basis.compaction(model);
        const uncapped = wentCapped(model) ? undefined : basis.uncapped(model);
        limits.set(model, today && { ...today, limit: uncapped ?? today.limit });
      }
      return limits.get(model);
    },
  };
  const withoutCaps = new Map<string, number>();
  for (const key of hasCompacted ? sustained.keys() : []) {
    const model = modelNamed(basis, key);
    const limit = model && wentCapped(model) ? basis.uncapped(model) : undefined;
    if (limit !== undefined) withoutCaps.set(key, limit);
  }
  return {
    world,
    endsFolding,
    uncapped: withoutCaps.size > 0 ? (model) => withoutCaps.get(modelKey(model)) : undefined,
    cap: largest > OFFERED_CAP && withoutCaps.size === 0 ? OFFERED_CAP : undefined,
  };
}

function modelNamed({ findModel }: Basis, name: string): Model | undefined {
  return findModel(name.slice(0, name.indexOf("/")), name.slice(name.indexOf("/") + 1));
}

function isRecall({ name }: { readonly name: string }): boolean {
  return name === RECALL_TOOL;
}

/** Pi no longer has it, so its prices are those that its answers were billed at. */
function recordedModel(answers: readonly AssistantMessage[], provider: string, id: string): Model | undefined {
  const own = answers.filter((answer) => answer.provider === provider && answer.model === id);
  const usages = own.map(({ usage }) => completeUsage(usage));
  const rateOf = (kind: "input" | "output" | "cacheRead" | "cacheWrite"): number => {
    const usage = usages.find((each) => each[kind] > 0);
    return usage ? (usage.cost[kind] * 1e6) / usage[kind] : 0;
  };
  const cost = {
    input: rateOf("input"),
    output: rateOf("output"),
    cacheRead: rateOf("cacheRead"),
    cacheWrite: rateOf("cacheWrite"),
  };
  return own[0] && { provider, id, api: String(own[0].api), contextWindow: 0, cost };
}
