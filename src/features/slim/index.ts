import { describeRebill } from "../../store/cache.ts";
import { describeOverruling } from "../../store/switches.ts";
import { type Feature, type Needs, SWITCH, type Switch } from "../feature.ts";
import { slimRequests } from "./request-step.ts";
import { SLIM, SLIM_EFFECT, slimStep } from "./saving.ts";

export function slim(session: Needs<"store" | "updateSettings" | "awaitServers">): Feature {
  const set: Switch["set"] = async ({ ctx, reply }, isOn) => {
    await session.updateSettings("global", SLIM.set(isOn));
    await session.awaitServers(ctx);
    const snapshot = session.store.getState();
    const lines = [
      `Saved in your global settings. Slim is ${SLIM_EFFECT.saving(snapshot).text}.`,
      describeOverruling(snapshot, "slim"),
      describeRebill(snapshot),
    ];
    await reply.say(lines.filter(Boolean).join("\n"));
  };
  return {
    tbox: [
      {
        syntax: ["slim", SWITCH],
        summary: "Leave unused parts of schemas out of requests",
        run: (invocation) => set(invocation, invocation.arg(SWITCH) === "on"),
      },
    ],
    switch: {
      key: "slim",
      label: "Slim",
      binding: { id: "tbox.screen.slim", keys: ["ctrl+l"] },
      guide: "Slim schemas, on or off",
      set,
    },
    step: { offer: slimStep, cuts: "schemas", run: (call) => set(call, true) },
    settings: [SLIM],
    ...SLIM_EFFECT,
    ...slimRequests(session.store),
  };
}
