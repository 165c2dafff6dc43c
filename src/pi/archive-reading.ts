// What a reading of past sessions needs of the Pi that is running.
import { join } from "node:path";
import { type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import type { Basis } from "../archive/basis.ts";
import type { Reading } from "../archive/history.ts";
import { atEachPercent, type Progress } from "../archive/progress.ts";
import { capIn, capRecords, modelKey, uncappedLimit } from "../config/caps.ts";
import { readConfig } from "../config/settings.ts";
import type { Needs } from "./session.ts";

type Uses = Needs<"books" | "store">;

export function readingFor(
  session: Uses,
  ctx: ExtensionContext,
  signal: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Reading {
  const indexPath = join(getAgentDir(), "pi-tbox", "spend-index");
  return { basis: basisFor(session, ctx), indexPath, signal, onProgress: onProgress && atEachPercent(onProgress) };
}

export function basisFor({ books, store }: Uses, ctx: ExtensionContext): Basis {
  const open = books(ctx);
  const { findModel, compaction, edit } = open.books.account(open.model).world;
  const { global } = readConfig(ctx);
  const { options } = store.getState();
  // Days are local. The zone's name would cost tens of milliseconds to load.
  const zone = [0, 6].map((month) => new Date(2026, month).getTimezoneOffset());
  return {
    findModel,
    compaction,
    edit,
    uncapped: (model) =>
      capIn(global, model) === undefined
        ? undefined
        : uncappedLimit(global, model, capRecords(global)[modelKey(model)]?.replaced),
    terms: JSON.stringify([zone, options.global.folding, options.project.folding]),
  };
}

/** Whether its dollars are only list prices. Pi's footer goes by the same two signs. */
export function isSubscription({ modelRegistry }: ExtensionContext, name: string): boolean {
  const [provider = "", ...id] = name.split("/");
  const model =
    modelRegistry.find(provider, id.join("/")) ?? modelRegistry.getAll().find((each) => each.provider === provider);
  const isPlan = modelRegistry.getProvider?.(provider)?.auth.oauth?.isSubscription ?? !modelRegistry.getProvider;
  return provider === "kimi-coding" || (model !== undefined && modelRegistry.isUsingOAuth(model) && isPlan);
}
