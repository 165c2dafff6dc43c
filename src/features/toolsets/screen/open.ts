import { lazyView } from "../../../bridge/view.ts";
import type { Invocation } from "../../../commands/command.ts";
import { messageOf } from "../../../util/refusal.ts";
import { reportContext } from "../context/report.ts";
import { setTool, setToolset } from "../list-intents.ts";
import type { Uses } from "../needs.ts";
import { describeVisit } from "./closing.ts";
import { createHeadReader } from "./head.ts";
import type { ScreenIntents, ScreenProps } from "./props.ts";

const screenView = lazyView(() => import("../../../../components/toolsets/screen/screen.tsx"), "Screen");

type Start = Pick<ScreenProps, "tab" | "flat" | "filter" | "query">;

export function createScreenOpener(session: Uses): (invocation: Invocation, start: Partial<Start>) => Promise<void> {
  const readHead = createHeadReader();
  return async ({ ctx, reply, ask }, start) => {
    const before = session.store.getState();
    const pending: string[] = [];
    const intents: ScreenIntents = {
      setToolset: (id, state) => setToolset(session, id, state),
      setTool: (name, state) => setTool(session, name, state),
      ask,
      askAfterClosing: (typed) => void pending.push(typed),
      head: (snapshot) => readHead(snapshot, ctx),
      context: (snapshot) => reportContext(snapshot, ctx, session),
    };
    let said: string | undefined;
    for (;;) {
      await reply.open(
        screenView,
        { tab: "tools", flat: false, filter: undefined, query: "", ...start, said, intents },
        { fullscreen: true },
      );
      const typed = pending.pop();
      if (typed === undefined) break;
      said = await ask(typed).catch(messageOf);
    }
    const line = describeVisit(before, session.refresh(), ctx);
    if (line) await reply.say(line);
  };
}
