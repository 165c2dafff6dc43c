import { Input } from "@earendil-works/pi-tui";
import { useState } from "react";
import { LIMITS } from "../src/policy/limits.ts";
import { grouped, safeText } from "../src/util/text.ts";

export interface Search {
  readonly query: string;
  /** Why the last input was turned down. */
  readonly refusal: string | undefined;
  readonly input: Input;
  /** Feeds it a key or a paste. */
  readonly type: (data: string) => void;
  readonly set: (query: string) => void;
}

/** A one-line query, edited by Pi's own input: its keys, paste, wide characters and input-method cursor. */
export function useSearch(initial = ""): Search {
  const [input] = useState(() => {
    const created = new Input({ prompt: "" });
    replaceText(created, safeText(initial));
    return created;
  });
  // The input is mutable, so React must be told of every key, cursor moves included.
  const [{ refusal }, edited] = useState<{ refusal?: string }>({});
  const set = (query: string, refusal?: string): void => {
    replaceText(input, query);
    edited({ refusal });
  };
  const type = (data: string): void => {
    const before = input.getValue();
    input.handleInput(data);
    const after = input.getValue();
    if (after.length > LIMITS.queryChars)
      set(before, `A search holds at most ${grouped(LIMITS.queryChars)} characters.`);
    else if (safeText(after) !== after) set(safeText(after));
    else edited({});
  };
  return { query: input.getValue(), refusal, input, type, set };
}

/** As a paste, because `setValue` in Pi 1.6 leaves the cursor where it was. */
function replaceText(input: Input, text: string): void {
  input.setValue("");
  if (text !== "") input.handleInput(`\x1b[200~${text}\x1b[201~`);
}
