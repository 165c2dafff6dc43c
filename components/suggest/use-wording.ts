import { useMemo } from "react";
import { useSelector } from "../../hooks/use-selector.ts";
import { type TokensOf, useTokens } from "../../hooks/use-tokens.ts";
import { withShortNames } from "../../src/policy/names.ts";
import type { Snapshot } from "../../src/store/snapshot.ts";

/** The advice holds ids and characters, for the JSON. A reader gets short names and tokens, as on the screen. */
export interface Wording {
  readonly shortened: (text: string) => string;
  readonly tokensOf: TokensOf;
}

export function useWording(): Wording {
  const catalog = useSelector(selectCatalog);
  const tokensOf = useTokens();
  return useMemo(() => ({ shortened: (text) => withShortNames(catalog, text), tokensOf }), [catalog, tokensOf]);
}

function selectCatalog({ catalog }: Snapshot): Snapshot["catalog"] {
  return catalog;
}
