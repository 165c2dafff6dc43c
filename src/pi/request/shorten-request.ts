import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { listedInstead } from "../../cost/codemode.ts";
import { shorten } from "../../cost/request/shorten.ts";
import { appendsSections } from "../../cost/wire.ts";
import type { Messages } from "../../history/item.ts";
import type { SnapshotStore } from "../../store/snapshot.ts";
import type { RequestStep } from "../hooks.ts";
import { chosenPatches } from "../read-history.ts";
import { systemMessagesIn } from "./places.ts";

/** Keeps a toggle from sending whole sections of the prompt again. The session keeps Pi's own messages. */
export function createRequestShortener(pi: ExtensionAPI, store: SnapshotStore): RequestStep {
  let known: { newest: number | undefined; chosen: ReadonlySet<number> } | undefined;
  return (messages, { places, ctx }) => {
    if (!appendsSections(ctx.model)) return undefined;
    const placed = systemMessagesIn(messages, places);
    if (placed.size < 2) return undefined;
    const patches = [...placed.values()];
    const newest = patches.at(-1)?.timestamp;
    if (!known || known.newest !== newest) known = { newest, chosen: chosenPatches(ctx) };
    const { chosen } = known;
    if (chosen.size === 0) return undefined;

    const { catalog, masked, active } = store.getState();
    const shortened = shorten(patches, {
      model: ctx.model,
      isChosen: ({ timestamp }) => chosen.has(timestamp),
      isListed: listedInstead(catalog, active, listsOnly(pi)),
      masked,
    });
    const result = messages.slice();
    for (const [at, index] of places.system.entries())
      result[index] = shortened[at] ?? (messages[index] as Messages[number]);
    return result;
  };
}

export function listsOnly(pi: ExtensionAPI): boolean {
  return pi.getSettings().codemode?.mode === "only";
}
