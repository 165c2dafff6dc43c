import { describeRebill } from "../../store/cache.ts";
import { describeOverruling } from "../../store/switches.ts";
import { type Command, type Feature, type Needs, SWITCH } from "../feature.ts";
import { slimRequests } from "./request-step.ts";
import { SLIM, SLIM_EFFECT } from "./saving.ts";

export function slim(session: Needs<"store" | "updateSettings" | "awaitServers">): Feature {
  const tbox: Command[] = [
    {
      syntax: ["slim", SWITCH],
      summary: "Leave unused parts of schemas out of requests",
      run: async ({ ctx, reply, arg }) => {
        const word = arg(SWITCH);
        await session.updateSettings("global", SLIM.set(word === "on"));
        await session.awaitServers(ctx);
        const snapshot = session.store.getState();
        const lines = [
          `Saved in your global settings. Slim is ${SLIM_EFFECT.saving(snapshot).text}.`,
          describeOverruling(snapshot, "slim"),
          describeRebill(snapshot),
        ];
        await reply.say(lines.filter(Boolean).join("\n"));
      },
    },
  ];
  return { tbox, settings: [SLIM], ...SLIM_EFFECT, ...slimRequests(session.store) };
}
