import { statusSlot } from "../../bridge/status-slot.ts";
import { LIMITS } from "../../policy/limits.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped } from "../../util/text.ts";
import { type Action, type CommandTable, type Feature, lazyView, type Registry, type Session } from "../feature.ts";
import { describeToolsets, reportCommands } from "./commands/reports.ts";
import { singleToolCommands } from "./commands/single-tools.ts";
import { switchAll, switchToolsets, toggleCommands } from "./commands/toggles.ts";
import { whyCommands } from "./commands/why.ts";
import { firstRunNotice } from "./first-run.ts";
import { onDemandStep } from "./on-demand-step.ts";
import type { OpenScreen } from "./screen/open.ts";

const slotView = lazyView(() => import("../../../components/toolsets/status-slot/status-slot.tsx"), "StatusSlot");

export function toolsets(session: Session, registry: Registry): Feature {
  let opener: OpenScreen | undefined;
  const openScreen: OpenScreen = async (call, start) => {
    opener ??= (await import("./screen/open.ts")).createScreenOpener(session, registry);
    return opener(call, start);
  };
  const allOnDemand: Action = {
    run: (call) => switchAll(session, { ...call, line: "/tbox all auto --on" }, "auto", { onlyOn: true }),
  };
  const command: CommandTable = {
    name: "tbox",
    description: "See what requests cost, and switch tools, skills and folding",
    commands: [
      ...reportCommands(session, openScreen),
      ...toggleCommands(session),
      ...singleToolCommands(session),
      ...whyCommands(session),
    ],
    notes: [
      "A plus marks a toolset. A bare word is a group, or else a toolset. Any unambiguous short name works, as in +github.",
    ],
    briefNotes: ["auto is on demand: the model looks a tool or a skill up when it needs it."],
    prepare: () => {
      const { size } = session.rescan().catalog.tools;
      if (size <= LIMITS.tools) return;
      throw new Refusal(
        `${grouped(size)} tools are registered, over the limit of ${grouped(LIMITS.tools)}. ` +
          "What you switched off stays off. Disable some extensions or MCP servers to use /tbox again.",
      );
    },
  };
  const slot = statusSlot(slotView, session);
  const notice = firstRunNotice(session);
  return {
    command,
    actions: {
      allOnDemand,
      openScreen: (call, tab) => openScreen(call, { tab }),
      switchToolsets: (call, words, state) => switchToolsets(session, call, words, state),
      describeToolsets: (call, word) => describeToolsets(session, call, word),
    },
    step: { ...allOnDemand, offer: onDemandStep, cuts: "schemas" },
    ...slot,
    ...notice,
    async onShutdown(event, ctx) {
      for (const { onShutdown } of [slot, notice]) await onShutdown?.(event, ctx);
    },
  };
}
