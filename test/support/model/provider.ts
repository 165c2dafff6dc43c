import { type Block, blocksOf, extend } from "./blocks.ts";
import { Cache, type CacheRule } from "./cache.ts";
import type { Json } from "./request.ts";
import type { Answer, Said } from "./streams.ts";

/** How a provider counts, caches and reasons. */
export interface ProviderRules {
  readonly cache?: CacheRule;
  readonly lifeSeconds?: number;
  /** So many tokens of the first request are in the cache already, from other sessions. */
  readonly warmTokens?: number;
  readonly charsPerToken?: number;
  /** The tokens of reasoning before each answer, of which the client sees only a short summary. */
  readonly thinks?: number;
  /** Reasoning is valid only after the very prefix that it was made for. */
  readonly binds?: boolean;
  /** A gateway that does not pass `block_binding` on, or that rejects a request for it. */
  readonly gateway?: "ignores" | "rejects";
}

/** What a provider made of one request. */
export interface Charge {
  /** Tokens. `input` is what was neither read from the cache nor written to it. */
  readonly input: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly output: number;
  /** Blocks of reasoning that the model got back, and that were kept from it. */
  readonly kept: number;
  readonly dropped: number;
}

const BINDING_BETA = "thinking-binding-controls-2026-08-01";
/** Around each block. */
export const FRAME_TOKENS = 4;
const IMAGE_PATCH_PIXELS = 28;
const MOST_IMAGE_TOKENS = 4_784;
/** Real signatures are long, and no text. */
const SIGNATURE_PADDING = "A".repeat(1_500);

/** Answers as a real provider is documented to: it counts tokens, keeps a cache, and checks signed reasoning. */
export class Provider {
  readonly charges: Charge[] = [];
  readonly refusals: string[] = [];
  /** Replace it to run on another clock. */
  now = (): number => Date.now();
  /** The next request reads at most so many tokens from the cache, as when a provider loses part of it. */
  mostReadNext = Infinity;
  readonly #rules: ProviderRules;
  readonly #cache: Cache;

  constructor(rules: ProviderRules) {
    this.#rules = rules;
    this.#cache = new Cache(rules.cache ?? "none", rules.lifeSeconds ?? 300, rules.warmTokens ?? 0);
  }

  /** Why it answers with a 400, if it does. OpenAI's Responses API drops stale reasoning and refuses nothing. */
  refusal(body: Json, betas: string): string | undefined {
    const reason = body.input ? undefined : this.#faultOf(body, betas);
    if (reason) this.refusals.push(reason);
    return reason;
  }

  answer(body: Json, said: Said): Answer {
    const { valid, stale, prefix } = this.#check(body);
    const { read, written } = this.#cache.take(valid, this.#tokensOf, this.now(), this.mostReadNext);
    this.mostReadNext = Infinity;
    const thinks = body.thinking?.type === "disabled" ? 0 : (said.thinks ?? this.#rules.thinks ?? 0);
    const texts = [said.text, ...said.calls.map(({ name, json }) => name + json)].filter(Boolean);
    const inputTokens = valid.reduce((total, block) => total + this.#tokensOf(block), 0);
    const outputTokens = said.billedOutput ?? texts.reduce((total, text) => total + this.#textTokens(text), thinks);
    this.charges.push({
      input: inputTokens - read - written,
      cacheRead: read,
      cacheWrite: written,
      output: outputTokens,
      kept: valid.filter(({ signature }) => signature).length,
      dropped: stale,
    });
    const signature = `${thinks}.${prefix}.${SIGNATURE_PADDING}`;
    return {
      ...said,
      thinking: thinks > 0 ? { summary: said.summary ?? "Thinking it over.", signature, tokens: thinks } : undefined,
      inputTokens,
      cachedTokens: read,
      writtenTokens: written,
      areWrittenForAnHour: this.#rules.lifeSeconds === 3_600,
      outputTokens,
      droppedThinking: stale,
    };
  }

  #faultOf(body: Json, betas: string): string | undefined {
    const { binds, gateway } = this.#rules;
    const binding = gateway === "ignores" ? undefined : body.thinking?.block_binding;
    const isAccepted = binds && !gateway && betas.includes(BINDING_BETA) && body.thinking?.type !== "disabled";
    if (binding && !isAccepted) return "thinking.block_binding: Extra inputs are not permitted";
    if (!binds) return undefined;
    if (binding?.prefix_mismatch_behavior === "drop_block" || this.#check(body).stale === 0) return undefined;
    return "Invalid `signature` in `thinking` block. The block is bound to a different conversation.";
  }

  /** Earlier reasoning is no part of the prefix that later reasoning is bound to. */
  #check(body: Json): { valid: Block[]; stale: number; prefix: string } {
    const blocks = blocksOf(body);
    if (!this.#rules.binds) return { valid: blocks, stale: 0, prefix: "" };
    const valid: Block[] = [];
    let prefix = "";
    for (const block of blocks) {
      if (!block.signature) prefix = extend(prefix, block);
      if (!block.signature || block.signature.split(".")[1] === prefix) valid.push(block);
    }
    return { valid, stale: blocks.length - valid.length, prefix };
  }

  readonly #tokensOf = ({ text, images, signature }: Block): number => {
    if (signature) return Number.parseInt(signature, 10);
    return images.reduce((total, image) => total + pngTokens(image), this.#textTokens(text));
  };

  #textTokens(text: string): number {
    return FRAME_TOKENS + Math.ceil(text.length / (this.#rules.charsPerToken ?? 4));
  }
}

export function pngTokens(base64: string): number {
  const header = Buffer.from(base64.slice(0, 32), "base64");
  const patches = (offset: number): number => Math.ceil(header.readUInt32BE(offset) / IMAGE_PATCH_PIXELS);
  return Math.min(MOST_IMAGE_TOKENS, patches(16) * patches(20));
}
