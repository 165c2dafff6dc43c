import { type Block, extend, isSame } from "./blocks.ts";

/**
 * Where a request can hit. `markers` is Claude's rule, `endings` that of GPT-5.6 and later, and `prefix` that of
 * earlier GPT models and most others.
 */
export type CacheRule = "markers" | "endings" | "prefix" | "none";

const LOOK_BACK = 20;
const PREFIX_STEP = 128;
const FEWEST_TOKENS = 1_024;

/** A place after a block, with the tokens up to there. */
interface Place {
  readonly block: Block;
  readonly prefix: string;
  readonly tokens: number;
}

/** A provider's prompt cache. */
export class Cache {
  /** When each prefix was last written or read. */
  readonly #usedAt = new Map<string, number>();
  readonly #rule: CacheRule;
  readonly #lifeMs: number;
  readonly #warmTokens: number;
  #lastPlaces: readonly Place[] = [];

  constructor(rule: CacheRule, lifeSeconds: number, warmTokens: number) {
    this.#warmTokens = warmTokens;
    this.#rule = rule;
    this.#lifeMs = lifeSeconds * 1000;
  }

  /** Takes a request, and gives the tokens that it reads and writes. No hit may be longer than `mostRead`. */
  take(
    blocks: readonly Block[],
    tokensOf: (block: Block) => number,
    now: number,
    mostRead = Infinity,
  ): { read: number; written: number } {
    const places = this.#placesOf(blocks, tokensOf);
    const warm = this.#lastPlaces.length === 0 ? Math.min(this.#warmTokens, places.at(-1)?.tokens ?? 0) : 0;
    this.#lastPlaces = places;
    const isAlive = ({ prefix }: Place): boolean => now - (this.#usedAt.get(prefix) ?? -Infinity) <= this.#lifeMs;
    const hit = Math.min(mostRead, this.#reachable(places).findLast(isAlive)?.tokens ?? warm);
    const stored = this.#stored(places);
    for (const { prefix } of stored) this.#usedAt.set(prefix, now);
    if (this.#rule === "prefix") return { read: hit < FEWEST_TOKENS ? 0 : hit - (hit % PREFIX_STEP), written: 0 };
    return { read: hit, written: Math.max(0, (stored.at(-1)?.tokens ?? 0) - hit) };
  }

  /** A request mostly repeats the one before it, and comparing is much faster than hashing. */
  #placesOf(blocks: readonly Block[], tokensOf: (block: Block) => number): Place[] {
    const places: Place[] = [];
    let isRepeated = true;
    for (const block of blocks) {
      const known = this.#lastPlaces[places.length];
      const { prefix = "", tokens = 0 } = places.at(-1) ?? {};
      isRepeated &&= known !== undefined && isSame(known.block, block);
      places.push({
        block,
        prefix: known && isRepeated ? known.prefix : extend(prefix, block),
        tokens: tokens + tokensOf(block),
      });
    }
    return places;
  }

  #reachable(places: readonly Place[]): readonly Place[] {
    if (this.#rule === "endings") return places.filter(({ block }) => block.role === "user").slice(-LOOK_BACK);
    if (this.#rule !== "markers") return places;
    return places.filter((_place, at) => places.slice(at, at + LOOK_BACK + 1).some(({ block }) => block.isMarked));
  }

  #stored(places: readonly Place[]): readonly Place[] {
    if (this.#rule === "markers") return places.filter(({ block }) => block.isMarked);
    if (this.#rule === "endings") return places.slice(-1);
    return this.#rule === "prefix" ? places : [];
  }
}
