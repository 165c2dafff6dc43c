import { tokensIn } from "../src/cost/estimate.ts";
import type { Snapshot } from "../src/store/snapshot.ts";
import { useSelector } from "./use-selector.ts";

/** The tokens that so many characters of the prompt and the tools come to. */
export type TokensOf = (chars: number) => number;

export function useTokens(): TokensOf {
  return useSelector(selectCounter);
}

function selectCounter(snapshot: Snapshot): TokensOf {
  const tariff = snapshot.tariff();
  return (chars) => tokensIn(chars, tariff);
}
