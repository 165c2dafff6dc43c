// Where the money went in past sessions, and what would have saved it.
import { Refusal } from "../../util/refusal.ts";
import type { Command, Feature, Flag, Needs, Registry, Tab } from "../feature.ts";
import { JSON_FLAG, lazyView } from "../feature.ts";
import { savingNotice } from "./notice.ts";
import { PERIODS, type Query, readPeriod, USUAL_PERIOD } from "./query.ts";

const loadLazyTab = lazyView(() => import("../../../components/common/lazy-tab.tsx"), "lazyTab");
const loadTab = lazyView(() => import("../../../components/spend/spend-tab.tsx"), "spendTab");

const SINCE: Flag = {
  name: "since",
  summary: "From so many days back, or from a date",
  value: { label: "<7d|date>", suggest: () => PERIODS.map((value) => ({ value })) },
};
const PROJECT: Flag = { name: "project", summary: "This project alone" };
const SESSION: Flag = { name: "session", summary: "This session alone" };

type Uses = Needs<"store" | "refresh" | "commit" | "awaitServers" | "sessionDir" | "books">;

export function spend(session: Uses, registry: Registry): Feature {
  const { dismiss, ...notice } = savingNotice(session);
  /** That of the command which is opening the screen. */
  let asked: Query | undefined;

  const tab: Tab = {
    name: "Spend",
    async load(visit) {
      const query = asked ?? { period: readPeriod(USUAL_PERIOD), scope: "all" };
      const lazyTab = await loadLazyTab();
      return lazyTab(async () => {
        dismiss();
        const [spendTab, { spendIntents }] = await Promise.all([loadTab(), import("./intents.ts")]);
        return spendTab(spendIntents(session, registry, visit, query));
      });
    },
  };

  const run: Command["run"] = async (call) => {
    const { ctx, has, wordOf } = call;
    if (has(PROJECT) && has(SESSION)) throw new Refusal("Give --project or --session, and not both.");
    const scope = has(SESSION) ? "session" : has(PROJECT) ? "project" : "all";
    const query: Query = { scope, period: readPeriod(wordOf(SINCE) ?? (has(SESSION) ? "all" : USUAL_PERIOD)) };
    const { openScreen } = registry().actions;
    dismiss();
    if (ctx.mode !== "tui" || has(JSON_FLAG) || !openScreen)
      return (await import("./run.ts")).printSpend(session, call, query);
    asked = query;
    await openScreen(call, tab.name).finally(() => {
      asked = undefined;
    });
  };

  const row: Command = {
    syntax: ["spend"],
    flags: [SINCE, PROJECT, SESSION, JSON_FLAG],
    summary: "See where the money went, and what would have saved it",
    brief: "See where the money went",
    soughtAs: ["cost", "costs", "usage", "bill", "stats"],
    run,
  };
  return { ...notice, tab, tbox: [row] };
}
