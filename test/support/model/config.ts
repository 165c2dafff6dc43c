/** How Pi is told about the model. */
export interface ModelOptions {
  readonly id?: string;
  readonly api?: "openai-completions" | "anthropic-messages" | "openai-responses" | "pi-messages";
  /** For Anthropic's native tool changes: `{ supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true }`. */
  readonly compat?: Record<string, unknown>;
  /** Dollars per million tokens. Free by default. */
  readonly cost?: { input?: number; output?: number; cacheRead?: number; cacheWrite?: number; tiers?: object[] };
  readonly contextWindow?: number;
  readonly reasoning?: boolean;
  readonly input?: string[];
  /** The seconds for which its cache lasts. */
  readonly promptCache?: { short: number };
}

/** The `models.json` for a model at `url`, and the settings that select it. */
export function modelConfig(url: string, options: ModelOptions = {}): { models: object; settings: object } {
  const { id = "recorder", api = "openai-completions", cost, contextWindow = 200_000, ...rest } = options;
  const model = { ...rest, id, contextWindow, cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...cost } };
  const baseUrl = api === "anthropic-messages" ? url : `${url}/v1`;
  return {
    models: { providers: { local: { baseUrl, api, apiKey: "unused", models: [model] } } },
    settings: { defaultProvider: "local", defaultModel: id },
  };
}
