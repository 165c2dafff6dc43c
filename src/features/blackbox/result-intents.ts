// The records are read once, so the browser asks here for what its own keys can change.
import { answerOf } from "../../commands/controls.ts";
import { type Fate, fateOf, isEdited, type ResultActions } from "../../store/results.ts";
import type { Call, Needs, Registry } from "../feature.ts";

export interface ResultIntents {
  /** By a record's entry. */
  readonly fateOf: (id: string) => Fate | undefined;
  readonly actions?: ResultActions;
  readonly undo?: () => Promise<string>;
}

export function resultIntents(session: Needs<"store" | "books">, registry: Registry, call: Call): ResultIntents {
  const { onResults, undo } = registry().actions;
  return {
    fateOf(id) {
      const { books, model } = session.books(call.ctx);
      const result = books.timeline.results.byId.get(id);
      if (!result) return undefined;
      if (!isEdited(session.store.getState())) return fateOf(result, undefined, false);
      const { conversation } = books.account(model);
      return fateOf(result, conversation.lines[conversation.placeOf(result)], true);
    },
    actions: onResults?.(call.ctx),
    undo: undo && (() => answerOf(undo, call)),
  };
}
