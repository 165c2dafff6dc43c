import { type Block, extend } from "./blocks.ts";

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

  constructor(rule: CacheRule, lifeSeconds: number) {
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
    const places: Place[] = [];
    for (const block of blocks) {
      const { prefix = "", tokens = 0 } = places.at(-1) ?? {};
      places.push({ block, prefix: extend(prefix, block), tokens: tokens + tokensOf(block) });
    }
    const isAlive = ({ prefix }: Place): boolean => now - (this.#usedAt.get(prefix) ?? -Infinity) <= this.#lifeMs;
    const hit = Math.min(mostRead, this.#reachable(places).findLast(isAlive)?.tokens ?? 0);
    const stored = this.#stored(places);
    for (const { prefix } of stored) this.#usedAt.set(prefix, now);
    if (this.#rule === "prefix") return { read: hit < FEWEST_TOKENS ? 0 : hit - (hit % PREFIX_STEP), written: 0 };
    return { read: hit, written: Math.max(0, (stored.at(-1)?.tokens ?? 0) - hit) };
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
