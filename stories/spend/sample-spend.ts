// A made-up month, read by the real code from memory.
import { spendTab } from "../../components/spend/spend-tab.tsx";
import { audit } from "../../src/archive/audit.ts";
import type { Statement } from "../../src/archive/statement.ts";
import { Explorer } from "../../src/features/spend/explorer.ts";
import type { SpendIntents } from "../../src/features/spend/intents.ts";
import type { Listing } from "../../src/features/spend/level.ts";
import { readPeriod, USUAL_PERIOD } from "../../src/features/spend/query.ts";
import { detailOf } from "../../src/features/spend/session-detail.ts";
import type { Source } from "../../src/features/spend/source.ts";
import type { ScreenProps } from "../../src/features/toolsets/screen/props.ts";
import { StoredSession } from "../../src/history/stored-session.ts";
import { objectIn } from "../../src/util/json.ts";
import { basisOf } from "../../test/support/basis.ts";
import { madeLines, monthOfWork, type Shape } from "../../test/support/made-history.ts";
import { SAMPLE_TOOLS } from "../sample-tools.ts";
import { refuse } from "../story.ts";

export const NOW = new Date(2026, 2, 2, 16).getTime();

const GITHUB = SAMPLE_TOOLS.filter(({ name }) => name.startsWith("mcp__github")).map(({ name }) => [name, 2_000]);

export function sampleMonth(sessions: number, more: Partial<Shape> = {}): object[][] {
  const shapes = monthOfWork(NOW, ["/srv/shop", "/srv/billing", "/srv/docs"]).take(sessions);
  return [...shapes].map((shape) => madeLines({ ...shape, idleTools: Object.fromEntries(GITHUB), ...more }));
}

export async function sampleSource(files: readonly (readonly object[])[], more: Partial<Source> = {}): Promise<Source> {
  const basis = basisOf();
  const sessions = new Map<Statement, StoredSession>();
  for (const lines of files) {
    const session = new StoredSession();
    for (const line of lines) session.add(objectIn(line));
    const { id = "", project = "", startedAt = 0, parent } = session.header ?? {};
    sessions.set(
      { path: `${id}.jsonl`, id, project, startedAt, parent, ...(await audit(session, { basis })) },
      session,
    );
  }
  const detail = (statement: Statement, filter = {}): ReturnType<Source["detail"]> =>
    detailOf(sessions.get(statement) ?? new StoredSession(), statement, filter, { basis });
  return {
    now: () => NOW,
    read: async () => ({ statements: [...sessions.keys()], older: 0, subfolders: [] }),
    detail,
    title: async (statement) => (await detail(statement)).prompts[0]?.text,
    isSubscription: () => false,
    isOpen: () => false,
    ...more,
  };
}

export function explorerOn(source: Source): Explorer {
  return new Explorer(source, { period: readPeriod(USUAL_PERIOD, NOW), scope: "all" });
}

/** An explorer that has been taken along a way: each step lists its level in that way, or opens the row at that index. */
export async function explored(source: Source, ...way: readonly (Listing | number)[]): Promise<Explorer> {
  const explorer = explorerOn(source);
  const here = (): ReturnType<Explorer["store"]["getState"]>["places"][number] | undefined =>
    explorer.store.getState().places.at(-1);
  await explorer.start();
  for (const step of way) {
    const { level, listing = "part" } = here() ?? {};
    const row = typeof step === "number" ? level?.listings.get(listing)?.[step] : undefined;
    if (row) await explorer.open(row, Number(step));
    for (const _each of row ? [] : (level?.listings ?? [])) if (here()?.listing !== step) explorer.relist(1);
    await explorer.name(here()?.level.listings.get("session") ?? []);
  }
  return explorer;
}

export function sampleSpend(explorer: Explorer, intents: Partial<SpendIntents> = {}): ScreenProps["tabs"][number] {
  return {
    name: "Spend",
    View: spendTab({ explorer, deedFor: refuse, undoFor: refuse, recordsView: refuse, ...intents }),
  };
}
