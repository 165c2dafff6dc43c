import type { ReplyTo } from "../../bridge/reply.ts";
import { lazyView } from "../../bridge/view.ts";
import type { Command, Parameter } from "../../commands/command.ts";
import { JSON_FLAG } from "../../commands/command.ts";
import { replyWithEffect } from "../../commands/effect.ts";
import { describeIgnored } from "../../config/ignored.ts";
import { PROFILES, plainName, RESERVED_NAMES, readProfiles } from "../../config/profiles.ts";
import type { Ignored } from "../../config/setting.ts";
import { DEFAULT_PROFILE } from "../../config/starting-profile.ts";
import { refuseUnderFocus } from "../../policy/plans/toggle.ts";
import type { Call, Feature, NamedCall, Session } from "../feature.ts";
import { automaticProfiles } from "./automatic.ts";
import { DEFAULT_FLAG, KEPT, PROJECT_FLAG, remove, save, saveDefault } from "./files.ts";
import { reportProfiles } from "./report.ts";
import { addCycleShortcut, SHORTCUT } from "./shortcut.ts";
import { describeSwitch, switchTo, usableProfile } from "./switch.ts";

const pickerView = lazyView(() => import("../../../components/profiles/profile-picker.tsx"), "ProfilePicker");

export function profiles(session: Session, replyTo: ReplyTo): Feature {
  const name: Parameter = {
    label: "<name>",
    read: (word) => word,
    suggest: () =>
      readProfiles(session.store.getState().options).all.map(({ name, definition }) => ({
        value: name,
        description: definition?.description,
      })),
  };
  const usable: Parameter = { ...name, read: (word) => (RESERVED_NAMES.includes(plainName(word)) ? undefined : word) };
  const tbox: Command[] = [
    {
      syntax: ["profile"],
      flags: [JSON_FLAG],
      summary: "Pick a profile, and see what each would change and cost",
      brief: "Pick a saved choice of states",
      run: (invocation) => (invocation.has(JSON_FLAG) ? list(session, invocation) : pick(session, invocation)),
    },
    {
      syntax: ["profile", usable],
      flags: [DEFAULT_FLAG],
      summary: "Switch to a profile",
      run: (invocation) => choose(session, invocation, invocation.arg(usable), invocation.has(DEFAULT_FLAG)),
    },
    {
      syntax: ["profile", "off"],
      flags: [DEFAULT_FLAG],
      summary: "Go back to no profile, and the choices that you had then",
      run: (invocation) => choose(session, invocation, undefined, invocation.has(DEFAULT_FLAG)),
    },
    {
      syntax: ["profile", "save", name],
      flags: [PROJECT_FLAG, DEFAULT_FLAG],
      summary: "Save the present states as a profile",
      brief: "Save the present states",
      run: (invocation) => {
        const scope = invocation.has(PROJECT_FLAG) ? "project" : "global";
        return save(session, invocation, invocation.arg(name), scope, invocation.has(DEFAULT_FLAG));
      },
    },
    {
      syntax: ["profile", "remove", name],
      summary: "Delete a profile",
      run: (invocation) => remove(session, invocation, invocation.arg(name)),
    },
  ];
  const automatic = automaticProfiles(session, replyTo);
  return {
    tbox,
    actions: {
      chooseProfile: (call, chosen, asDefault) => choose(session, call, chosen, asDefault),
      pickProfile: { run: (call) => pick(session, call), closesScreen: "meanwhile" },
      keepStates: {
        run: (call) => save(session, { ...call, line: `/tbox profile save ${KEPT} --default` }, KEPT, "global", true),
      },
    },
    settings: [PROFILES, DEFAULT_PROFILE, SHORTCUT],
    ...automatic,
    onStart(event, ctx) {
      addCycleShortcut(session, replyTo);
      return automatic.onStart?.(event, ctx);
    },
  };
}

async function list(session: Session, { ctx, reply }: Call): Promise<void> {
  await session.awaitServers(ctx);
  return reply.json(reportProfiles(session.rereadSettings(), (fault) => describeIgnored(ctx, fault)));
}

async function pick(session: Session, { ctx, reply }: Call): Promise<void> {
  await session.awaitServers(ctx);
  session.rereadSettings();
  const describe = (fault: Ignored): string => describeIgnored(ctx, fault);
  let picked: { name: string | undefined; asDefault: boolean } | undefined;
  const onPick = (name: string | undefined, asDefault: boolean): void => {
    picked = { name, asDefault };
  };
  await reply.open(pickerView, { describe, onPick });
  if (!picked) return;
  const line = `/tbox profile ${picked.name ?? "off"}${picked.asDefault ? " --default" : ""}`;
  return choose(session, { ctx, reply, line }, picked.name, picked.asDefault);
}

async function choose(session: Session, call: NamedCall, name: string | undefined, asDefault: boolean): Promise<void> {
  const { ctx, line } = call;
  session.refuseInSubagent();
  await session.awaitServers(ctx);
  const snapshot = session.rereadSettings();
  const profile = name === undefined ? undefined : usableProfile(snapshot, ctx, name);
  const refusal = refuseUnderFocus(snapshot, "a change of profile is");
  if (refusal) throw refusal;
  // First, so that a file which cannot be written leaves the tools as they are.
  const saved = asDefault ? await saveDefault(session, ctx, profile) : "";
  const receipt = switchTo(session, profile, line);
  return replyWithEffect(call, receipt, [...describeSwitch(receipt), saved]);
}
