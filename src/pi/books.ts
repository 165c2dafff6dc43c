import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { COMPACTION } from "../config/caps.ts";
import type { World } from "../cost/account.ts";
import { Books } from "../cost/books.ts";
import type { RequestEdit } from "../cost/edit.ts";
import type { Model } from "../cost/wire.ts";
import { createBranchReader } from "./branch-reader.ts";

/** The books of the branch as it stands, and the model that they go on with. */
export interface OpenBooks {
  readonly books: Books;
  /** Under a virtual model, the one that answered last. */
  readonly model: ExtensionContext["model"];
}

export function createBooksReader(
  pi: ExtensionAPI,
  edit: () => RequestEdit | undefined,
): (ctx: ExtensionContext) => OpenBooks {
  let current: ExtensionContext;
  let lastSentAt = 0;
  let settings: ReturnType<ExtensionAPI["getSettings"]>["compaction"];
  const world: World = {
    findModel: (provider, id) => current.modelRegistry.find(provider, id),
    compaction: (model) => {
      settings ??= pi.getSettings().compaction ?? {};
      return compactionOf(model, settings);
    },
    get lastSentAt() {
      return lastSentAt;
    },
    get edit() {
      return edit();
    },
  };
  const read = createBranchReader(
    () => new Books(world),
    (books, entries) => {
      // Pi's `/settings` can switch compaction at any time, but a copy of all settings is too dear for every turn of a replay.
      if (entries.length > 0) settings = undefined;
      books.timeline.extend(entries);
      return books;
    },
  );
  return (ctx) => {
    current = ctx;
    const books = read(ctx.sessionManager);
    const last = books.timeline.turns.at(-1);
    lastSentAt = Math.max(lastSentAt, last?.endedAt ?? 0);
    const answer = isVirtual(ctx.model) ? last?.answer : undefined;
    return { books, model: (answer && ctx.modelRegistry.find(answer.provider, answer.model)) ?? ctx.model };
  };
}

export function isVirtual(model: ExtensionContext["model"]): boolean {
  return model?.api === "pi-virtual";
}

function compactionOf(
  { provider, id, contextWindow }: Model,
  settings: NonNullable<ReturnType<ExtensionAPI["getSettings"]>["compaction"]>,
): ReturnType<World["compaction"]> {
  const { reserveTokens, keepRecentTokens } = {
    ...COMPACTION,
    ...settings,
    ...settings.modelOverrides?.[`${provider}/${id}`],
  };
  const limit = contextWindow - reserveTokens;
  return settings.enabled === false || limit <= 0 ? undefined : { limit, keptTokens: keepRecentTokens };
}
