const WORDS = `get list create update delete search read write file folder issue branch commit page table record user
message query image chart token cache index server request error config test build deploy review schema price`.split(
  /\s/,
);

/** Filler text that is the same for the same seed. */
export function phrase(seed: number, length: number, separator = " "): string {
  let state = seed + 1;
  const next = (): string => {
    state = (state * 48_271) % 2_147_483_647;
    return WORDS[state % WORDS.length];
  };
  return Array.from({ length }, next).join(separator);
}
