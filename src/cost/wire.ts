import type { Tool } from "../policy/tool.ts";

/** Dollars for a million tokens. */
type Rates = Readonly<Record<"input" | "cacheRead" | "cacheWrite", number>>;

/** The part of Pi's model that decides what a request looks like and costs. */
export interface Model {
  readonly provider?: string;
  readonly id: string;
  readonly name?: string;
  readonly api: string;
  readonly contextWindow: number;
  readonly cost: Rates & { readonly tiers?: readonly (Rates & { readonly inputTokensAbove: number })[] };
  /** The seconds for which its cache lasts. */
  readonly promptCache?: { readonly short?: number; readonly long?: number };
  readonly compat?: object;
}

export type Declaration = Pick<Tool, "name" | "description" | "parameters">;

/**
 * How a provider learns that the tools changed. `rewrite` sends a new list, which breaks its cache. `append` adds a
 * notice and keeps every earlier declaration. `append-additions` appends new tools, and rewrites for anything else.
 */
export type ChangeStyle = "rewrite" | "append" | "append-additions";

const RESPONSES_APIS = ["openai-responses", "azure-openai-responses", "openai-codex-responses"];

/** Whether a change of the prompt goes into the conversation, while the old text stays. */
export function appendsSections(model: Model | undefined): boolean {
  const apis = ["anthropic-messages", "openai-completions", "mistral-conversations", ...RESPONSES_APIS];
  return apis.includes(model?.api ?? "") && supports(model, "MidConvoSystemMessages");
}

export function changeStyle(model: Model | undefined): ChangeStyle {
  if (!model || !appendsSections(model)) return "rewrite";
  if (model.api === "anthropic-messages") return supports(model, "MidConvoToolChanges") ? "append" : "rewrite";
  if (model.api === "openai-completions" && supports(model, "MidConvoToolAdditions")) return "append-additions";
  if (!RESPONSES_APIS.includes(model.api)) return "rewrite";
  if (supports(model, "AdditionalTools")) return "append";
  return supports(model, "ToolSearch") ? "append-additions" : "rewrite";
}

/** The characters of a declaration, less its schema. An unknown API counts as OpenAI completions. */
export function envelopeChars({ name, description }: Declaration, model: Model | undefined): number {
  return jsonChars(envelope({ name, description }, model)) - jsonChars(null);
}

export function schemaChars(schema: unknown, model: Model | undefined, piVersion = ""): number {
  if (model?.api !== "anthropic-messages") return jsonChars(schema);
  // Pi sends Anthropic no other keyword of the root, and before 1.9 not even `$schema`.
  const { properties = {}, required = [], additionalProperties, $schema, $defs, definitions } = Object(schema);
  const dialect = /^1\.[0-8]\./.test(piVersion) ? {} : { $schema };
  return jsonChars({ type: "object", properties, required, additionalProperties, ...dialect, $defs, definitions });
}

/** The characters of prompt text inside a request's JSON. */
export function textChars(text: string): number {
  return jsonChars(text) - jsonChars("");
}

function envelope(tool: object, model: Model | undefined): object {
  const api = model?.api ?? "";
  if (api === "anthropic-messages") {
    const eager = supports(model, "EagerToolInputStreaming", true) || undefined;
    return { ...tool, eager_input_streaming: eager, input_schema: null };
  }
  if (api === "bedrock-converse-stream") return { toolSpec: { ...tool, inputSchema: { json: null } } };
  if (api.startsWith("google-")) return { ...tool, parametersJsonSchema: null };
  const strictByDefault = /^(azure|openai-codex|mistral)-/.test(api);
  const strict = supports(model, "StrictMode", strictByDefault) && { strict: false };
  const fields = { ...tool, parameters: null, ...strict };
  return RESPONSES_APIS.includes(api) ? { type: "function", ...fields } : { type: "function", function: fields };
}

function supports(model: Model | undefined, feature: string, byDefault = false): boolean {
  return (Reflect.get(model?.compat ?? {}, `supports${feature}`) ?? byDefault) === true;
}

function jsonChars(value: unknown): number {
  try {
    return JSON.stringify(value).length;
  } catch {
    // A schema that contains itself fails every request. The views must still open, so that it can be switched off.
    return 0;
  }
}
