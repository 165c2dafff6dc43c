import { useState } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { type Binding, KEYS } from "../../hooks/keys.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import type { Suggestion } from "../../src/features/suggest/advice.ts";
import { type Cut, keyOf, type Ticked, type Ticks, tickedIn, withTick } from "../../src/features/suggest/cuts.ts";
import { Refusal } from "../../src/util/refusal.ts";
import { isSuggestion, type Row } from "./rows.ts";

const TICK: Binding = { id: "tbox.suggest.tick", keys: ["space"] };
const ON_DEMAND: Binding = { id: "tbox.suggest.onDemand", keys: ["tab"] };

interface Draft {
  readonly ticks: Ticks;
  /** Why the last key did nothing. */
  readonly notice?: { readonly text: string; readonly row: Row | undefined };
}

interface Ticking extends Draft {
  readonly ticked: readonly Ticked[];
  /** The keys, given the rows that the search leaves and the one under the cursor. */
  readonly actionsFor: (rows: readonly Row[], row: Row | undefined) => KeyAction[];
}

/** The draft of what to cut. Nothing leaves it until the user applies it. */
export function useTicks(suggestions: readonly Suggestion[], onApply: (ticked: readonly Ticked[]) => void): Ticking {
  const { close } = useEnvironment();
  const [{ ticks, notice }, setDraft] = useState<Draft>({ ticks: new Map() });
  const ticked = tickedIn(suggestions, ticks);

  const actionsFor: Ticking["actionsFor"] = (rows, row) => {
    const decline = (text: string): void => setDraft({ ticks, notice: { text, row } });
    const toggle = (cut: Cut) => (): void => {
      if (!row || !isSuggestion(row)) return;
      if (cut === "auto" && !row.onDemand) decline("Only a whole toolset can go on demand.");
      else setDraft({ ticks: withTick(ticks, suggestions, row, ticks.get(keyOf(row)) === cut ? undefined : cut) });
    };
    const tickAll = (): void => {
      const rest = rows.filter(isSuggestion).filter((each) => !ticks.has(keyOf(each)));
      const off = rest.flatMap((each) => [each, ...each.takesAlong.map((id) => ({ kind: "toolset" as const, id }))]);
      setDraft({ ticks: new Map([...ticks, ...off.map((each) => [keyOf(each), "off"] as const)]) });
    };
    const apply = (): void => {
      try {
        if (ticked.length === 0) throw new Refusal("Nothing is ticked yet.");
        onApply(ticked);
        close();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        decline(error.message);
      }
    };
    const lends = suggestions.some(({ onDemand }) => onDemand);
    return [
      { binding: KEYS.confirm, run: toggle("off"), label: "off" },
      { binding: TICK, run: toggle("off") },
      ...(lends ? [{ binding: ON_DEMAND, run: toggle("auto"), label: "on demand" }] : []),
      { binding: KEYS.checkAll, run: tickAll, label: "all" },
      { binding: KEYS.clearAll, run: () => setDraft({ ticks: new Map() }), label: "none" },
      { binding: KEYS.save, run: apply, label: "apply" },
    ];
  };
  return { ticks, notice, ticked, actionsFor };
}
