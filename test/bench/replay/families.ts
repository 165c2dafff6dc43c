// How each family of models is spoken to, caches and bills.

/** Multiples of the price of new input. */
const PRICES = { input: 1, cacheRead: 0.1, cacheWrite: 1, output: 5 };

export function familyOf(model) {
  if (model.includes("claude"))
    return { api: "anthropic-messages", cache: "markers", lifeSeconds: 300, prices: { ...PRICES, cacheWrite: 1.25 } };
  const gptVersion = Number(/gpt-(\d+(\.\d+)?)/.exec(model)?.[1]);
  if (gptVersion >= 5.6) return { api: "openai-responses", cache: "endings", lifeSeconds: 1_800, prices: PRICES };
  const api = gptVersion ? "openai-responses" : "openai-completions";
  return { api, cache: "prefix", lifeSeconds: 300, prices: PRICES };
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const tokensSent = ({ input, cacheRead, cacheWrite }) => input + cacheRead + cacheWrite;

/** What requests cost, in tokens of new input. */
export function billOf(charges, prices) {
  return sum(charges.flatMap((charge) => Object.keys(prices).map((kind) => charge[kind] * prices[kind])));
}
