import { describeRebill } from "../../store/cache.ts";
import { describeOverruling, switchState } from "../../store/switches.ts";
import { type Command, type Feature, type Needs, SWITCH, type Switch } from "../feature.ts";
import { slimRequests } from "./request-step.ts";
import { describeSlim, SLIM, SLIM_EFFECT, slimStep } from "./saving.ts";

export function slim(session: Needs<"store" | "updateSettings" | "awaitServers" | "books" | "appendEntry">): Feature {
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
  const show: Command["run"] = async ({ ctx, reply }) => {
    await session.awaitServers(ctx);
    const { books, model } = session.books(ctx);
    await reply.say(describeSlim(session.store.getState(), books.account(model).steps));
  };
  return {
    tbox: [
      { syntax: ["slim"], summary: "Say whether slim is on, and what it has saved", run: show },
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
      isMinor: true,
      state: (snapshot) => switchState(snapshot, "slim"),
      set,
    },
    step: { offer: slimStep, cuts: "schemas", run: (call) => set(call, true) },
    settings: [SLIM],
    ...SLIM_EFFECT,
    ...slimRequests(session),
  };
}
