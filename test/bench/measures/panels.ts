import { setTimeout as sleep } from "node:timers/promises";
import type { TerminalPi } from "../../support/terminal.ts";
import type { Inputs } from "../inputs.ts";
import { inside, type Rig, recorded, withRigs } from "../rig.ts";
import { alternate, median, ms, quantile, type Row, scaledRow } from "../rows.ts";

const STARTS = 3;
const LATER_OPENS = 4;
/** About a key's repeat rate. Pi draws at most one frame in 16 ms, and would hold back a faster key's. */
const KEY_GAP_MS = 30;
const MOVES = [...Array(24).fill("down"), "pageDown", "pageDown", "pageDown", "pageUp", "up", "up"];

export const PANELS = {
  list: { command: "/tbox", title: "[Tools]" },
  picker: { command: "/tbox group bench edit", title: "selected" },
  blackbox: { command: "/blackbox", title: "─ Blackbox" },
};

type Panel = (typeof PANELS)[keyof typeof PANELS];
type Samples = Record<"first" | "later" | "move" | "search", number[]>;

const PLAIN_OVERLAY = { command: "/plain", title: "Keys so far" };

const p95 = (samples: number[]): number => quantile(samples, 0.95);

export async function* list(inputs: Inputs): AsyncIterable<Row> {
  const [size, queries] = [{ tools: 5_000, entries: 10_000 }, ["search_file", "craete isue"]];
  const whole = { ...size, compacted: false };
  yield* panelRows(inputs, "/tbox, 5,000 tools, 10,000 entries", PANELS.list, whole, queries);
  const [runs] = await withRigs(inputs, [{ product: "timed", ...whole }], ({ sandbox, args }) =>
    alternate(STARTS, () =>
      usePanel({ sandbox, args: [...args, "-e", inside("plain-overlay.ts")] }, PLAIN_OVERLAY, []),
    ),
  );
  yield { name: "  control: a one-line overlay there, moving", figure: ms(p95(runs.flatMap(({ move }) => move))) };
  yield { name: "  control: its later opens", figure: ms(median(runs.flatMap(({ later }) => later))) };
  yield* panelRows(inputs, "/tbox, the same session compacted", PANELS.list, size, queries);
}

export const picker = (inputs: Inputs): AsyncIterable<Row> =>
  panelRows(inputs, "Picker, 5,000 tools", PANELS.picker, { tools: 5_000 }, ["search-file", "craete-isue"]);

export async function* blackbox(inputs: Inputs): AsyncIterable<Row> {
  const queries = ["deploy zebra", "kind:test cache"];
  yield* panelRows(inputs, "Blackbox, 50,000 entries", PANELS.blackbox, { tools: 100, entries: 50_000 }, queries);
  // An output of 750 lines has about 50 KB, the most that Pi's own tools return.
  const large = { tools: 100, entries: 16_000, logLines: 750 };
  yield* panelRows(inputs, "Blackbox, 2,000 results of 50 KB", PANELS.blackbox, large, queries);
  const rig = { product: "timed", compacted: true, ...large } as const;
  const runs = await withRigs(inputs, [rig, { ...rig, entries: large.entries / 10 }], (...rigs) =>
    alternate(STARTS, ...rigs.map((rig) => () => searchAndRead(rig))),
  );
  const both = (kind: "search" | "open"): [number, number] => runs.map((all) => median(all.map((run) => run[kind])));
  yield scaledRow("  a search of all the text, to its end", ...both("search"));
  yield scaledRow("  opening a result at its match", ...both("open"), 50);
}

async function searchAndRead(rig: Rig): Promise<{ search: number; open: number }> {
  const pi = await startTerminal(rig);
  pi.submit(PANELS.blackbox.command);
  await pi.waitFor(/\d records/);
  const start = performance.now();
  pi.paste("zebra");
  await pi.waitFor("No record matches");
  const search = performance.now() - start;
  pi.press("ctrl+u");
  pi.paste("kind:test deploy");
  await pi.waitFor(/[1-9][\d,]* of [\d,]+ records/);
  const open = await recorded(rig, "frame", () => pi.press("enter"));
  await pi.close();
  return { search, open };
}

/** Starts the terminal, and waits for the status slot, after which nothing of ours runs unasked. */
export async function startTerminal({ sandbox, args }: Rig, options: object = {}): Promise<TerminalPi> {
  const pi = await sandbox.terminal({ cols: 120, rows: 40, args, ...options });
  await pi.waitFor(/ tbox/);
  return pi;
}

async function* panelRows(inputs: Inputs, name: string, panel: Panel, size, queries: string[]): AsyncIterable<Row> {
  const large = { product: "timed", compacted: true, ...size };
  const small = { ...large, tools: size.tools / 10, entries: size.entries && size.entries / 10 };
  const sessions = await withRigs(inputs, [large, small], (...rigs) =>
    alternate(STARTS, ...rigs.map((rig) => () => usePanel(rig, panel, queries))),
  );
  const both = (kind: keyof Samples, summarise: (samples: number[]) => number): [number, number] =>
    sessions.map((runs) => summarise(runs.flatMap((run) => run[kind])));
  yield scaledRow(`${name}: key to frame, p95, moving`, ...both("move", p95), 16);
  yield scaledRow("  searching", ...both("search", p95), 50);
  yield scaledRow("  first open", ...both("first", median), 200);
  yield scaledRow("  later opens", ...both("later", median), 50);
}

async function usePanel(rig: Rig, { command, title }: Panel, queries: string[]): Promise<Samples> {
  const pi = await startTerminal(rig);
  const press = async (key: string): Promise<number> => {
    await sleep(KEY_GAP_MS);
    return recorded(rig, "frame", () => pi.press(key));
  };
  const pressAll = async (keys: string[]): Promise<number[]> => {
    const took = [];
    for (const key of keys) took.push(await press(key));
    return took;
  };
  const open = async (): Promise<number> => {
    pi.paste(command);
    await pi.waitFor(command);
    const took = await press("enter");
    await pi.waitFor(title);
    return took;
  };

  const first = [await open()];
  const move = await pressAll(MOVES);
  const search = await pressAll(queries.flatMap((query) => [...query, ...Array(query.length).fill("backspace")]));
  const later = [];
  while (later.length < LATER_OPENS) {
    pi.press("escape");
    await pi.waitForGone(title);
    later.push(await open());
  }
  await pi.close();
  return { first, later, move, search };
}
