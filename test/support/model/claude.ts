/** As Pi's registry has it. */
export const CLAUDE = {
  provider: "anthropic",
  id: "claude-opus-4-6",
  api: "anthropic-messages",
  contextWindow: 200_000,
  cost: { input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25 },
};
