import { useState } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { type Binding, KEYS } from "../../hooks/keys.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import { type Outcome, useOutcome } from "../../hooks/use-outcome.ts";
import type { Suggestion } from "../../src/features/suggest/advice.ts";
import { type Cut, keyOf, type Ticked, type Ticks, tickedIn, withTick } from "../../src/features/suggest/cuts.ts";
import { Refusal } from "../../src/util/refusal.ts";
import { isSuggestion, type Row } from "./rows.ts";

const TICK: Binding = { id: "tbox.suggest.tick", keys: ["space"] };
const ON_DEMAND: Binding = { id: "tbox.suggest.onDemand", keys: ["tab"] };

interface Ticking {
  readonly ticks: Ticks;
  readonly ticked: readonly Ticked[];
  /** Why the last key did nothing. */
  readonly notice: Outcome | undefined;
  readonly actions: KeyAction[];
}

/** The draft of what to cut, given the rows that the search leaves. Nothing leaves it until the user applies it. */
export function useTicks(
  suggestions: readonly Suggestion[],
  rows: readonly Row[],
  row: Row | undefined,
  onApply: (ticked: readonly Ticked[]) => void,
): Ticking {
  const { close } = useEnvironment();
  const [ticks, setTicks] = useState<Ticks>(new Map());
  const [notice, attempt] = useOutcome(row);
  const ticked = tickedIn(suggestions, ticks);

  const toggle = (cut: Cut): (() => void) => {
    if (!row || !isSuggestion(row)) return () => {};
    return attempt((): undefined => {
      if (cut === "auto" && !row.onDemand)
        throw new Refusal(
          row.kind === "tool"
            ? "Only a whole toolset, or a skill, can go on demand."
            : "On demand would save nothing here.",
        );
      setTicks(withTick(ticks, suggestions, row, ticks.get(keyOf(row)) === cut ? undefined : cut));
    });
  };
  const tickAll = (): undefined => {
    const rest = rows.filter(isSuggestion).filter((each) => !ticks.has(keyOf(each)));
    const off = rest.flatMap((each) => [each, ...each.takesAlong.map((id) => ({ kind: "toolset" as const, id }))]);
    setTicks(new Map([...ticks, ...off.map((each) => [keyOf(each), "off"] as const)]));
  };
  const apply = (): undefined => {
    if (ticked.length === 0) throw new Refusal("Nothing is ticked yet.");
    onApply(ticked);
    close();
  };
  const lends = suggestions.some(({ onDemand }) => onDemand);
  const actions = [
    { binding: KEYS.confirm, run: toggle("off"), label: "off" },
    { binding: TICK, run: toggle("off") },
    ...(lends ? [{ binding: ON_DEMAND, run: toggle("auto"), label: "on demand" }] : []),
    { binding: KEYS.checkAll, run: attempt(tickAll), label: "all" },
    { binding: KEYS.clearAll, run: attempt(() => void setTicks(new Map())), label: "none" },
    { binding: KEYS.save, run: attempt(apply), label: "apply" },
  ];
  return { ticks, ticked, notice, actions };
}
