// Finds what the recording does not say, from the recording alone. Every set-up then runs with the same values.
import { FRAME_TOKENS, pngTokens } from "../../support/model/provider.ts";
import { billOf, sum, tokensSent } from "./families.ts";
import { mostRead } from "./misses.ts";
import { PICTURE } from "./script.ts";

const FEWEST_CHARS_PER_TOKEN = 1.5;
const MOST_CHARS_PER_TOKEN = 6;

/**
 * The characters a token at which the session costs what was recorded. Some providers do not count earlier reasoning
 * as input, so it tries both ways and takes the one whose requests are nearer to the recorded sizes.
 */
export function calibrate(steps, prices) {
  const fits = [true, false].map((carriesReasoning) => fitToBill(steps, prices, carriesReasoning));
  const errorOf = (fit) => sum(sizesOf(steps, fit).map((tokens, at) => (tokens - tokensSent(steps[at].usage)) ** 2));
  return errorOf(fits[0]) <= errorOf(fits[1]) ? fits[0] : fits[1];
}

/** The tokens that a step's reasoning adds to later requests. One token keeps a block that is not counted. */
export function reasoningTokens(step, fit) {
  if (!fit.reasons) return 0;
  const hidden = Math.max(step.usage.output - replyTokens(step, fit), textTokens([step.summary], fit));
  return fit.carriesReasoning ? hidden : Math.min(1, hidden);
}

export function textTokens(texts, { charsPerToken }) {
  return sum(texts.filter(Boolean).map((text) => FRAME_TOKENS + Math.ceil(text.length / charsPerToken)));
}

function fitToBill(steps, prices, carriesReasoning) {
  const recorded = billOf(
    steps.map(({ usage }) => usage),
    prices,
  );
  const reasons = steps.some(({ summary }) => summary);
  let low = FEWEST_CHARS_PER_TOKEN;
  let high = MOST_CHARS_PER_TOKEN;
  while (high - low > 0.005) {
    const charsPerToken = (low + high) / 2;
    const charges = chargesOf(steps, { charsPerToken, reasons, carriesReasoning });
    if (billOf(charges, prices) > recorded) low = charsPerToken;
    else high = charsPerToken;
  }
  return { charsPerToken: low, reasons, carriesReasoning };
}

function chargesOf(steps, fit) {
  const sizes = sizesOf(steps, fit);
  return steps.map(({ usage }, at) => {
    const lastTokens = sizes[at - 1] ?? Infinity;
    const cacheRead = Math.min(lastTokens, mostRead(steps, at, lastTokens));
    return { input: 0, cacheRead, cacheWrite: sizes[at] - cacheRead, output: usage.output };
  });
}

/** The tokens of each request of bare Pi. */
function sizesOf(steps, fit) {
  const sizes = [tokensSent(steps[0].usage)];
  for (const [before, { prompt, note }] of steps.slice(1).entries()) {
    const step = steps[before];
    const texts = textTokens([...step.calls.map(({ result }) => result), prompt, note], fit);
    const pictures = sum(step.calls.map(({ images }) => images)) * pngTokens(PICTURE);
    sizes.push(sizes[before] + reasoningTokens(step, fit) + replyTokens(step, fit) + texts + pictures);
  }
  return sizes;
}

function replyTokens({ text, calls }, fit) {
  return textTokens([text, ...calls.map(({ tool, args }) => tool + JSON.stringify(args))], fit);
}
