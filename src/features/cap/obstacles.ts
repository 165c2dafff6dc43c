// Why a cap could not work. Each reason names its cause and the next step.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { CAPS, COMPACTION, modelKey, OFFERED_CAP, overrideIn, TOKEN_COUNT, uncappedLimit } from "../../config/caps.ts";
import { optionsOf } from "../../config/setting.ts";
import { type ConfigFiles, configPath, readConfig } from "../../config/settings.ts";
import type { Model } from "../../cost/wire.ts";
import { isVirtual } from "../../pi/books.ts";
import { SCOPES } from "../../policy/pins.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { type JsonObject, objectIn } from "../../util/json.ts";
import { fieldsOf, type Misfit } from "../../util/shape.ts";
import { grouped, keyPath } from "../../util/text.ts";
import { usersReserve } from "./edits.ts";
import { shortSize } from "./size.ts";

/** For the summary and one full-size result. With less, Pi would compact again after almost every call. */
const LEAST_ROOM_TOKENS = 20_000;

/** A model with its settings, and where they come from. */
export interface Subject {
  readonly ctx: ExtensionContext;
  readonly model: Model;
  readonly files: ConfigFiles;
}

export function modelObstacle({ model }: ExtensionContext): string | undefined {
  if (isVirtual(model))
    return "This model is virtual: it routes to others, whose windows differ. Pick a real one with /model.";
  if (!model?.contextWindow) return "A cap belongs to a model, and none is selected. Pick one with /model.";
  return undefined;
}

/** What keeps the cap that we offer from working. */
export function offerObstacle(ctx: ExtensionContext, snapshot: Snapshot): string | undefined {
  const unfit = modelObstacle(ctx);
  if (unfit || !ctx.model) return unfit;
  const subject = { ctx, model: ctx.model, files: readConfig(ctx) };
  return settingsObstacle(subject) ?? sizeObstacle(OFFERED_CAP, subject, snapshot);
}

/** What keeps a cap of any size from working. */
export function settingsObstacle(subject: Subject): string | undefined {
  const { ctx, model, files } = subject;
  const switchedIn = SCOPES.findLast((scope) => objectIn(files[scope].compaction).enabled !== undefined);
  if (switchedIn && objectIn(files[switchedIn].compaction).enabled === false) {
    const path = configPath(ctx, switchedIn);
    return `Pi's compaction is off, and a cap works through it. Set compaction.enabled to true in ${path}.`;
  }
  if (overrideIn(files.project, modelKey(model)).reserveTokens !== undefined) {
    const setting = keyPath(["compaction", "modelOverrides", modelKey(model), "reserveTokens"]);
    return `This project sets ${setting}, which wins over a cap. Change or remove it in ${configPath(ctx, "project")}.`;
  }
  return wrongValue(subject);
}

/** We would write over such a value, or Pi would fail on it at each check. */
function wrongValue({ ctx, model, files }: Subject): string | undefined {
  const key = modelKey(model);
  const counts = { reserveTokens: Type.Optional(TOKEN_COUNT), keepRecentTokens: Type.Optional(TOKEN_COUNT) };
  const modelOverrides = Type.Optional(Type.Object({ [key]: Type.Optional(Type.Object(counts)) }));
  const compaction = Type.Optional(Type.Object({ ...counts, modelOverrides }));
  const shape = Type.Object({ compaction, tbox: Type.Optional(Type.Object({})) });
  const ofRecords = CAPS.read(optionsOf(files), "global")
    .misfits.filter(({ path: [, name = key] }) => name === key)
    .map((misfit) => ({ ...misfit, path: ["tbox", ...misfit.path] }));
  for (const scope of SCOPES) {
    const misfits: Misfit[] = scope === "global" ? ofRecords : [];
    fieldsOf(shape, files[scope], misfits);
    const [first] = misfits;
    if (first) return `${keyPath(first.path)} in ${configPath(ctx, scope)} must be ${first.expected}. Fix it first.`;
  }
  return undefined;
}

/** For settings in which `settingsObstacle` has found nothing. */
export function sizeObstacle(tokens: number, { model, files }: Subject, snapshot: Snapshot): string | undefined {
  const key = modelKey(model);
  const compaction = { ...COMPACTION, ...objectIn(files.global.compaction), ...objectIn(files.project.compaction) };
  const settings: JsonObject = { ...compaction, ...overrideIn(files.global, key), ...overrideIn(files.project, key) };
  // A cap may take the place of a lower limit that the user has set for this model.
  const reserve = Math.min(compaction.reserveTokens, usersReserve(files.global, key) ?? Infinity);
  const most = uncappedLimit({}, model, reserve);
  const request = snapshot.nextRequest();
  const head = Math.round(request.tokens - request.conversationTokens);
  const kept = Number(settings.keepRecentTokens);
  // Pi measures what it keeps by a rule of thumb, and the model may count half as much again.
  const least = Math.ceil((head + kept + Math.max(LEAST_ROOM_TOKENS, kept)) / 1_000) * 1_000;
  const floor = `The prompt and the tools take ${grouped(head)} tokens and a compaction keeps ${grouped(kept)} more (keepRecentTokens)`;
  if (least >= most) {
    return `${key} has no room for a cap. ${floor}, and Pi already compacts at ${grouped(Math.max(0, most))}. /tbox fold on saves without one.`;
  }
  if (tokens >= most) {
    const window = `${key} has a window of ${grouped(model.contextWindow)} tokens`;
    return `A cap of ${grouped(tokens)} would save nothing: ${window}, and needs compacting at ${grouped(most)} anyway. Choose a smaller one, from ${shortSize(least)} up.`;
  }
  if (tokens >= least) return undefined;
  const meant = tokens * 1_000;
  const next = meant >= least && meant < most ? `Did you mean ${tokens}k?` : `Choose ${shortSize(least)} or more.`;
  return `A cap of ${grouped(tokens)} leaves too little room. ${floor}, so Pi would compact again and again. ${next}`;
}
