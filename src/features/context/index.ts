// What fills a request, and the steps that would lower the bill.
import { offersOf } from "../../commands/offers.ts";
import { type Command, type Feature, JSON_FLAG, lazyView, type Needs, type Registry, type Tab } from "../feature.ts";

const loadTab = lazyView(() => import("../../../components/context/context-tab.tsx"), "contextTab");
const contextView = lazyView(() => import("../../../components/context/context-text.tsx"), "ContextText");

export function context(session: Needs<"store" | "awaitServers" | "books">, registry: Registry): Feature {
  const tab: Tab = {
    name: "Context",
    async load(visit) {
      const { contextIntents } = await import("./intents.ts");
      const contextTab = await loadTab();
      return contextTab(contextIntents(session, registry, visit));
    },
  };
  const run: Command["run"] = async ({ ctx, reply, has }) => {
    const { actions, steps } = registry();
    if (ctx.mode === "tui" && !has(JSON_FLAG) && actions.openScreen)
      return actions.openScreen({ ctx, reply }, tab.name);
    await session.awaitServers(ctx);
    const { reportContext } = await import("./report.ts");
    const snapshot = session.store.getState();
    const report = reportContext(snapshot, ctx, session.books(ctx), offersOf(snapshot, steps));
    return has(JSON_FLAG) ? reply.json(report) : reply.print(contextView, { report });
  };
  const summary = "Account for the last request, and the session's bill";
  return { tab, tbox: [{ syntax: ["context"], flags: [JSON_FLAG], summary, run }] };
}
