import { join } from "node:path";
import { madeLines, monthOfWork, type Shape, writeSession } from "../../test/support/made-history.ts";
import type { Sandbox } from "../../test/support/sandbox.ts";
import { STAND_IN } from "./stand-in.ts";

const SESSIONS = 36;
const IDLE_TOOLS = { web_search: 700, web_fetch: 700, web_submit: 700, learn_site: 700 };

/** A made-up month of work with plain Pi, so that Spend and `suggest` have something to show. */
export function writeHistory({ agentDir, home, projectDir }: Sandbox): void {
  const { id, contextWindow, cost } = STAND_IN;
  const model = { provider: "local", api: "openai-completions", id, contextWindow, cost } as Shape["model"];
  for (const shape of monthOfWork(Date.now(), [join(home, "shop"), join(home, "billing"), projectDir]).take(SESSIONS))
    writeSession(agentDir, madeLines({ ...shape, model, idleTools: IDLE_TOOLS }));
}
