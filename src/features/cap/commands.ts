// `/tbox cap <tokens>` and `/tbox cap off`.
import { capIn, capRecords, modelKey, overrideIn } from "../../config/caps.ts";
import { readGroupIfAny } from "../../config/groups-file.ts";
import { readConfig } from "../../config/settings.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { isSwitchedOn } from "../../store/switches.ts";
import type { JsonObject } from "../../util/json.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped, labelled } from "../../util/text.ts";
import type { Needs } from "../feature.ts";
import { usersReserve, withCap, withoutCap } from "./edits.ts";
import { modelObstacle, settingsObstacle, sizeObstacle } from "./obstacles.ts";
import type { CapCall, Reloader } from "./reload.ts";
import { readSize } from "./size.ts";

export type CommandUses = Needs<"store" | "refresh" | "refuseInSubagent" | "updateSettings" | "awaitServers">;

const GROUP_HINT = "Your group named cap is at /tbox group cap.";

export async function setCap(session: CommandUses, reloader: Reloader, call: CapCall, word: string): Promise<void> {
  const { ctx, reply } = call;
  if (/^(on|auto)$/i.test(word) && readGroupIfAny("cap")) throw new Refusal(`A cap takes a size. ${GROUP_HINT}`);
  const tokens = readSize(word);
  const { model } = ctx;
  const unfit = modelObstacle(ctx);
  if (unfit || !model) throw new Refusal(unfit);
  await session.awaitServers(ctx);
  const snapshot = session.refresh();
  const subject = { ctx, model, files: readConfig(ctx) };
  const obstacle = settingsObstacle(subject) ?? sizeObstacle(tokens, subject, snapshot);
  if (obstacle) throw new Refusal(obstacle);

  const key = modelKey(model);
  const before = await editSettings(session, (settings) => withCap(settings, model, tokens));
  const isUnchanged = overrideIn(before, key).reserveTokens === model.contextWindow - tokens;
  if (isUnchanged && capIn(before, model) === tokens && snapshot.cap() === tokens)
    return reply.say(`${key} is already capped at ${grouped(tokens)} tokens.`);
  return reloader.reloadAndSay(call, describeCap(snapshot, key, tokens, usersReserve(before, key)));
}

function describeCap(snapshot: Snapshot, key: string, tokens: number, replaced: number | undefined): string {
  const size = Math.round(snapshot.nextRequest().tokens);
  const restores = replaced === undefined ? "takes it back" : `puts back your own ${grouped(replaced)}`;
  const lines = [
    `Capped ${key} at ${grouped(tokens)} tokens, in every session.`,
    "Past that, older work becomes a summary, which others have found to cost a little accuracy.",
    isSwitchedOn(snapshot, "fold") && "Old results are folded instead whenever that is cheaper.",
    size > tokens && `This conversation is at ${grouped(size)}, so that begins with your next prompt.`,
    `This is Pi's own reserveTokens in your global settings, so it outlasts uninstalling tbox. /tbox cap off ${restores}.`,
  ];
  return lines.filter(Boolean).join("\n");
}

export async function removeCap(session: CommandUses, reloader: Reloader, call: CapCall): Promise<void> {
  const { ctx, reply } = call;
  if (!ctx.model?.contextWindow) throw new Refusal(modelObstacle(ctx));
  const key = modelKey(ctx.model);
  const before = await editSettings(session, (settings) => withoutCap(settings, key));
  // Another Pi may have removed a cap that this one still holds.
  if (session.store.getState().cap() !== undefined) return reloader.reloadAndSay(call, describeRemoval(before, key));
  if (capRecords(before)[key]) return reply.say(describeRemoval(before, key));
  const lines = [
    `${key} has no cap of ours, so nothing was changed.`,
    labelled("Select one of these with /model to remove its cap", Object.keys(capRecords(before))),
    readGroupIfAny("cap") && GROUP_HINT,
  ];
  return reply.say(lines.filter(Boolean).join("\n"));
}

function describeRemoval(before: JsonObject, key: string): string {
  const record = capRecords(before)[key];
  const removed = `Removed the cap of ${key}.`;
  if (record && record.wrote !== overrideIn(before, key).reserveTokens)
    return `${removed} You have changed its reserveTokens since, so that stays as you set it.`;
  return record?.replaced === undefined
    ? removed
    : `${removed} Your own reserveTokens, ${grouped(record.replaced)}, is back.`;
}

/** Gives the settings as they were under the lock, since another Pi may have written meanwhile. */
async function editSettings(session: CommandUses, edit: (settings: JsonObject) => JsonObject): Promise<JsonObject> {
  let before: JsonObject | undefined;
  await session.updateSettings("global", (settings) => {
    before ??= settings;
    return edit(settings);
  });
  return before ?? {};
}
