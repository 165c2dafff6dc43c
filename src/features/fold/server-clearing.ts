// Sends the setting of `clearing.ts` in the live session, and stops for good once it does harm.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { roomForRequest } from "../../cost/estimate.ts";
import { warn } from "../../pi/notices.ts";
import type { Needs } from "../../pi/session.ts";
import { ENTRY, type EntryData, ownEntry } from "../../policy/entries.ts";
import { type JsonObject, objectIn } from "../../util/json.ts";
import { harmOfClearing, mayClear, STOP_REASONS, withClearing } from "./clearing.ts";
import { type Folder, isWorking } from "./folder.ts";

export interface ServerClearing {
  readonly editPayload: (payload: unknown, ctx: ExtensionContext) => JsonObject | undefined;
  /** After each turn. */
  readonly check: (ctx: ExtensionContext) => void;
}

export function serverClearing(
  session: Needs<"store" | "books" | "appendEntry" | "retryRun">,
  folder: Folder,
): ServerClearing {
  const record = (data: EntryData<typeof ENTRY.clearing>): void => session.appendEntry(ownEntry(ENTRY.clearing, data));
  return {
    editPayload(payload, ctx) {
      const body = objectIn(payload);
      const { books, model } = session.books(ctx);
      const { timeline } = books;
      const moment =
        model?.provider === "anthropic" && isWorking(session.store.getState()) && !timeline.clearingStop
          ? folder.moment(ctx)
          : undefined;
      // A setting that another extension has made stands, and a router may have picked another model.
      const isOurs = body.context_management === undefined && body.model === moment?.tariff.model?.id;
      const isWanted = moment !== undefined && mayClear(moment.tariff) && isOurs;
      if (isWanted !== timeline.gap.isClearing) record({ state: isWanted ? "on" : "off" });
      if (!isWanted) return undefined;
      const room = moment.limit ?? roomForRequest(moment.tariff.model?.contextWindow || Infinity);
      return withClearing(body, timeline, folder.terms, room);
    },
    check(ctx) {
      const { books, model } = session.books(ctx);
      const harm = books.timeline.gap.isClearing ? harmOfClearing(books.account(model)) : undefined;
      if (!harm) return;
      record({ state: harm });
      if (harm === "refused") session.retryRun();
      warn(
        ctx,
        [`Anthropic's clearing of old results is off for the rest of this session, as ${STOP_REASONS[harm]}.`],
        "",
      );
    },
  };
}
