// How one model counts, caches and charges: its family's row, corrected by what this session's answers show.
import { calculateCost, type Usage } from "@earendil-works/pi-ai";
import { type Family, familyOf, type HitRule, isKnownToBind } from "./providers.ts";
import type { Model } from "./wire.ts";

/** Tokens, as a provider reports them. */
export type Tokens = Pick<Usage, "input" | "cacheRead" | "cacheWrite" | "cacheWrite1h" | "output">;

export interface Tariff extends Omit<Family, "write" | "read"> {
  readonly model: Model | undefined;
  /** Its characters a token come from the provider's counts, and not from its family. */
  readonly isCounted: boolean;
  /** Its prices or its answers show a cache, or it is too early to tell. */
  readonly hasCache: boolean;
  /** It binds its reasoning to what came before. */
  readonly isBound: boolean;
  /** Dollars for a million tokens of input, at the tier that the conversation has reached. 0 if it has no prices. */
  readonly inputPrice: number;
  /** What a token costs when it is sent anew and when it is cached, in multiples of that. */
  readonly anew: number;
  readonly cached: number;
}

/** One odd answer proves nothing, as every provider loses a cache now and then. */
const SEVERAL = 2;
/** No provider's cache is known to be shorter-lived. */
const SHORTEST_LIFE_SECONDS = 120;
const HOUR_SECONDS = 3_600;
/** Multiples of the input price. The first is not in Pi's catalog, and the second is for a model with no prices. */
const HOUR_WRITE = 2;
export const USUAL_OUTPUT = 5;
/** How much text the family's characters a token count for, against what is measured. */
const PRIOR_CHARS = 200;

/** What one model's answers have shown. */
export class Evidence {
  hasCount = false;
  hasRead = false;
  hasWritten = false;
  writesForAnHour = false;
  /** A request has come without the reasoning of the earlier ones. */
  hasForgottenThinking = false;
  readonly model: Model | undefined;
  readonly #family: Family;
  readonly #isKnownToBind: boolean;
  #counts = 0;
  #chars = 0;
  #tokens = 0;
  /** The longest pauses that the cache has outlasted, and the pauses after which it was gone, in seconds. */
  #outlasted: number[] = [];
  #missed: number[] = [];
  readonly #hitRules: HitRule[] = [];
  #shownRule: HitRule | undefined;

  constructor(model: Model | undefined) {
    this.model = model;
    this.#family = familyOf(model);
    this.#isKnownToBind = model !== undefined && isKnownToBind(model);
  }

  noticeUsage({ cacheRead, cacheWrite, cacheWrite1h = 0 }: Tokens): void {
    this.hasCount = true;
    this.#counts++;
    this.hasRead ||= cacheRead > 0;
    this.hasWritten ||= cacheWrite > 0;
    if (cacheWrite > 0) this.writesForAnHour = cacheWrite1h > 0;
  }

  noticeText(chars: number, tokens: number): void {
    this.#chars += chars;
    this.#tokens += tokens;
  }

  noticePause(seconds: number, wasCached: boolean): void {
    if (seconds < SHORTEST_LIFE_SECONDS || !this.hasRead) return;
    if (wasCached) this.#outlasted = [...this.#outlasted, seconds].sort((a, b) => b - a).slice(0, SEVERAL);
    else this.#missed.push(seconds);
    this.#missed = this.#missed.filter((pause) => pause > (this.#outlasted[0] ?? 0)).sort((a, b) => a - b);
  }

  /** For a request that was edited in its middle while the cache was warm. */
  noticeEdit(hitUpToIt: boolean): void {
    const marked = this.#family.hits === "endings" ? "endings" : "markers";
    this.#hitRules.push(hitUpToIt ? "prefix" : marked);
    const latest = this.#hitRules.slice(-SEVERAL);
    this.#shownRule = latest.length === SEVERAL && new Set(latest).size === 1 ? latest[0] : undefined;
  }

  tariff(contextTokens: number, hasShownBinding = false): Tariff {
    const family = this.#family;
    const { input, cacheRead, cacheWrite } = ratesOf(this.model, contextTokens);
    const write = this.writesForAnHour ? HOUR_WRITE : cacheWrite > 0 ? cacheWrite / input : family.write;
    // A price for input and none for the cache means no discount, unless the answers show a cache.
    const read = cacheRead > 0 ? cacheRead / input : this.hasRead || !this.hasCount ? family.read : 1;
    // A first request has nothing to read, so with no prices to go by only later ones tell.
    const isTooEarly = this.#counts < (input > 0 ? 1 : SEVERAL);
    return {
      model: this.model,
      hits: this.#shownRule ?? family.hits,
      lifeSeconds: this.#lifeSeconds(),
      charsPerToken: (this.#chars + PRIOR_CHARS) / (this.#tokens + PRIOR_CHARS / family.charsPerToken),
      headCharsPerToken: family.headCharsPerToken,
      isCounted: this.hasCount,
      hasCache: cacheRead > 0 || this.hasRead || this.hasWritten || isTooEarly,
      isBound: this.#isKnownToBind || hasShownBinding,
      inputPrice: input,
      anew: input > 0 ? Math.max(1, write) : this.writesForAnHour ? HOUR_WRITE : family.write,
      cached: input > 0 ? read : family.read,
    };
  }

  #lifeSeconds(): number {
    const { short, long = HOUR_SECONDS } = this.model?.promptCache ?? {};
    const stated = this.writesForAnHour ? long : (short ?? this.#family.lifeSeconds);
    const shortened = Math.min(stated, (this.#missed[SEVERAL - 1] ?? Infinity) - 1);
    const outlasted = this.#outlasted[SEVERAL - 1] ?? 0;
    // A provider that keeps a cache for longer than minutes keeps it for an hour at least.
    const lengthened = Math.min(Math.max(outlasted, HOUR_SECONDS), (this.#missed[SEVERAL - 1] ?? Infinity) - 1);
    return outlasted > stated ? lengthened : shortened;
  }
}

/** A request is billed whole at the highest tier that it reaches. */
function ratesOf(
  model: Model | undefined,
  requestTokens: number,
): Record<"input" | "cacheRead" | "cacheWrite", number> {
  const tiers = model?.cost.tiers?.toSorted((a, b) => b.inputTokensAbove - a.inputTokensAbove);
  const tier = tiers?.find(({ inputTokensAbove }) => requestTokens > inputTokensAbove);
  return tier ?? model?.cost ?? { input: 0, cacheRead: 0, cacheWrite: 0 };
}

/** What a request comes to in tokens at the plain input price, which also holds for a model that has no prices. */
export function weightOf(tokens: Tokens, { model, inputPrice, anew, cached }: Tariff): number {
  if (!model || inputPrice === 0)
    return tokens.input + tokens.cacheWrite * anew + tokens.cacheRead * cached + tokens.output * USUAL_OUTPUT;
  const { total } = calculateCost(model as Parameters<typeof calculateCost>[0], { ...tokens, cost: {} } as Usage);
  return (total * 1e6) / (model.cost.input || inputPrice);
}
