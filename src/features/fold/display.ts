// What folding shows of itself: a count in the status slot, and a line in the transcript for each batch.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { quietLine } from "../../bridge/transcript.ts";
import type { Conversation } from "../../cost/conversation.ts";
import { ENTRY } from "../../policy/entries.ts";
import { describeBatch } from "../../store/batches.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { grouped } from "../../util/text.ts";
import type { Feature, Needs } from "../feature.ts";
import { isWorking } from "./folder.ts";

interface Display {
  readonly hooks: Pick<Feature, "slotNote" | "entryRenderers">;
  /** Has the views drawn again if more or less is folded than they show. */
  readonly update: () => void;
}

export function foldDisplay(
  session: Needs<"store" | "books" | "redraw">,
  running: () => ExtensionContext | undefined,
): Display {
  let shownTokens = 0;
  const conversationOf = (snapshot: Snapshot): Conversation | undefined => {
    const ctx = running();
    if (!ctx || !isWorking(snapshot)) return undefined;
    const { books, model } = session.books(ctx);
    return books.account(model).conversation;
  };
  const slotNote = (snapshot: Snapshot): string | undefined => {
    const count = conversationOf(snapshot)?.lines.filter(({ note, shown, whole }) => (note ?? shown) < whole).length;
    return count ? `${grouped(count)} folded` : undefined;
  };
  const batchLine = (id: string): string | undefined => {
    const ctx = running();
    const open = ctx && session.books(ctx);
    const batch = open?.books.batch(id, open.model);
    return batch && `${describeBatch(batch)}.`;
  };
  return {
    hooks: { slotNote, entryRenderers: { [ENTRY.fold]: quietLine(batchLine) } },
    update() {
      if (!running()?.hasUI) return;
      const tokens = conversationOf(session.store.getState())?.spared ?? 0;
      if (tokens === shownTokens) return;
      shownTokens = tokens;
      session.redraw();
    },
  };
}
