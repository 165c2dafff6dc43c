import type { KeyId } from "@earendil-works/pi-tui";
import { Type } from "typebox";
import type { ReplyTo } from "../../bridge/reply.ts";
import { replyWithEffect } from "../../commands/effect.ts";
import { readProfiles } from "../../config/profiles.ts";
import { setting } from "../../config/setting.ts";
import { messageOf } from "../../util/refusal.ts";
import type { Needs } from "../feature.ts";
import { describeSwitch, switchTo } from "./switch.ts";

/** With no modifier, a key would be taken from the editor. */
const KEY =
  /^(((ctrl|alt|shift|super)\+)*(ctrl|alt|super)\+(shift\+)?(\S|space|tab|enter|up|down|left|right|home|end)|((ctrl|alt|shift|super)\+)*f([1-9]|1[0-2]))$/;

export const SHORTCUT = setting(
  "profileShortcut",
  Type.Refine(Type.String({ description: 'a key with ctrl or alt, such as "alt+p", or a function key' }), (key) =>
    KEY.test(keyId(key)),
  ),
  { isGlobal: true },
);

/** Each press goes to the next profile, and after the last to none. */
export function addCycleShortcut(
  session: Needs<"store" | "commit" | "rereadSettings" | "addShortcut">,
  replyTo: ReplyTo,
): void {
  const key = SHORTCUT.read(session.store.getState().options, "global").value;
  if (key === undefined) return;
  session.addShortcut(keyId(key) as KeyId, "Switch to the next tbox profile", async (ctx) => {
    const reply = replyTo(ctx, key);
    try {
      const { options, ledger } = session.rereadSettings();
      const usable = readProfiles(options).all.filter(({ definition }) => definition);
      const next = usable[usable.findIndex(({ name }) => name === ledger.profile?.name) + 1];
      const receipt = switchTo(session, next, `/tbox profile ${next?.name ?? "off"}`);
      await replyWithEffect({ reply }, receipt, describeSwitch(receipt));
    } catch (error) {
      await reply.fail(messageOf(error));
    }
  });
}

function keyId(key: string): string {
  return key.toLowerCase().replace(/\s/g, "");
}
