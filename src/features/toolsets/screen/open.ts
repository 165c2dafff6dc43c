import { lazyView } from "../../../bridge/view.ts";
import { answerOf } from "../../../commands/controls.ts";
import { commitSkills } from "../../../commands/skill-switch.ts";
import { messageOf } from "../../../util/refusal.ts";
import type { Action, Call, Needs, Registry, Visit } from "../../feature.ts";
import { setTool, setToolset } from "../list-intents.ts";
import { createSpendingReader, findBestStep } from "./background.ts";
import { describeVisit } from "./closing.ts";
import { createHeadReader } from "./head.ts";
import { type ScreenIntents, type ScreenProps, TOOLS_TAB } from "./props.ts";
import { watchResults } from "./result-changes.ts";

const screenView = lazyView(() => import("../../../../components/toolsets/screen/screen.tsx"), "Screen");

type Uses = Needs<"store" | "refresh" | "commit" | "books">;
export type OpenScreen = (
  call: Call,
  start: Partial<Pick<ScreenProps, "tab" | "flat" | "filter" | "query">>,
) => Promise<void>;

export function createScreenOpener(session: Uses, registry: Registry): OpenScreen {
  const { actions, tabs, switches, steps } = registry();
  const readHead = createHeadReader();
  const readSpending = createSpendingReader(session);
  return async (call, start) => {
    const { ctx, reply } = call;
    const before = session.store.getState();
    const resultChanges = watchResults(before, () => session.books(ctx));
    const waiting: Action[] = [];
    const deedOf: Visit["deedOf"] = (action) => (close) => {
      session.refresh();
      if (!action.closesScreen) return answerOf(action, call);
      waiting.push(action);
      close();
      return undefined;
    };
    const { allOnDemand, undo, pickProfile, keepStates } = actions;
    const intents: ScreenIntents = {
      setToolset: (id, state) => setToolset(session, id, state),
      setTool: (name, state) => setTool(session, name, state),
      setSkills: (pattern, state) =>
        commitSkills(session, { ctx, line: `/tbox skill ${pattern} ${state}` }, [pattern], state),
      allOnDemand: allOnDemand && deedOf(allOnDemand),
      undo: undo && deedOf(undo),
      pickProfile: pickProfile && deedOf(pickProfile),
      keepStates: keepStates && deedOf(keepStates),
      switches: switches.map((each) => ({
        ...each,
        flip(close) {
          const isOn = each.state(session.refresh()) === "off";
          each.check?.(ctx, isOn);
          return deedOf({ run: (quiet) => each.set(quiet, isOn), closesScreen: each.closesScreen })(close);
        },
      })),
      head: (snapshot) => readHead(snapshot, ctx),
      bestStep: (signal) => findBestStep(session, steps, deedOf, signal),
      spending: (signal) => readSpending(ctx, signal),
    };
    const views = await Promise.all(tabs.map(async ({ name, load }) => ({ name, View: await load({ ctx, deedOf }) })));
    const props = { tab: TOOLS_TAB, flat: false, filter: undefined, query: "", ...start, tabs: views, intents };

    const show = async (said?: string): Promise<Action | undefined> => {
      await reply.open(screenView, { ...props, said }, { fullscreen: true });
      return waiting.splice(0)[0];
    };
    let next = await show();
    while (next?.closesScreen === "meanwhile") next = await show(await answerOf(next, call).catch(messageOf));
    const line = describeVisit(before, session.refresh(), ctx, switches, resultChanges());
    if (line) await reply.say(line);
    // Last, as a reload leaves `ctx` unusable.
    await next?.run(call);
  };
}
