// Sends the setting of `clearing.ts` in the live session, and stops for good once it does harm.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { roomForRequest } from "../../cost/estimate.ts";
import { isBadRequest } from "../../history/thinking.ts";
import type { Timeline } from "../../history/timeline.ts";
import { warn } from "../../pi/notices.ts";
import type { Needs } from "../../pi/session.ts";
import { dataOf, ENTRY, type EntryData, ownEntry } from "../../policy/entries.ts";
import { type JsonObject, objectIn } from "../../util/json.ts";
import { harmOfClearing, isStop, mayClear, STOP_REASONS, withClearing } from "./clearing.ts";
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
  const visited = new WeakSet<Timeline>();
  /** A stop holds for the whole session, so a branch that lacks it takes it over. */
  const inheritStop = (timeline: Timeline, ctx: ExtensionContext): void => {
    if (visited.has(timeline) || isStop(timeline.clearing)) return;
    visited.add(timeline);
    const own = ctx.sessionManager
      .getEntries()
      .flatMap((entry) => (entry.type === "custom" && entry.customType === ENTRY.clearing ? [entry.data] : []));
    const state = own.map((data) => dataOf(ENTRY.clearing, data).state).find(isStop);
    if (state) record({ state });
  };
  const stop = (state: keyof typeof STOP_REASONS, ctx: ExtensionContext): void => {
    record({ state });
    warn(
      ctx,
      [`Anthropic's clearing of old results is off for the rest of this session, as ${STOP_REASONS[state]}.`],
      "",
    );
  };

  return {
    editPayload(payload, ctx) {
      const body = objectIn(payload);
      const { books, model } = session.books(ctx);
      const moment =
        model?.provider === "anthropic" && isWorking(session.store.getState()) ? folder.moment(ctx) : undefined;
      // A setting that another extension has made stands, and a router may have picked another model.
      const isWanted =
        moment !== undefined &&
        mayClear(moment.tariff) &&
        body.context_management === undefined &&
        body.model === model?.id;
      if (isWanted) inheritStop(books.timeline, ctx);
      const { timeline } = session.books(ctx).books;
      if (isStop(timeline.clearing) || timeline.clearing === "doubted") return undefined;
      if (isWanted !== timeline.gap.isClearing) record({ state: isWanted ? "on" : "off" });
      if (!isWanted) return undefined;
      return withClearing(
        body,
        timeline,
        folder.terms,
        moment.limit ?? roomForRequest(model?.contextWindow || Infinity),
      );
    },
    check(ctx) {
      const { books, model } = session.books(ctx);
      const { clearing, gap } = books.timeline;
      const isRefused = gap.failure !== undefined && isBadRequest(gap.failure);
      // The try without it shows whether a refusal in other words was for it.
      if (clearing === "doubted" && isRefused) record({ state: "off" });
      else if (clearing === "doubted") stop("refused", ctx);
      if (clearing !== "on") return;
      const harm = harmOfClearing(books.account(model));
      if (harm) stop(harm, ctx);
      else if (isRefused) record({ state: "doubted" });
      if (isRefused) session.retryRun();
    },
  };
}
