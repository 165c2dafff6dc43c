import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { madeLines, monthOfWork, writeSession } from "../../support/made-history.ts";
import { CLAUDE } from "../../support/model/claude.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { inside } from "../rig.ts";
import { median, ms, pairedRatio, type Row, scaledRow, times } from "../rows.ts";

const BYTES = 1e9;
const ROUNDS = 3;
const TARGET = { first: 3, later: 1 / 20, holdMs: 50, addedMb: 150 };
const PROJECTS = Array.from({ length: 12 }, (_, at) => `/home/me/project-${at}`);

interface Run {
  readonly time: number;
  readonly holdMs: number;
  readonly addedMb: number;
  readonly heapMb: number;
}

export async function* spend(): AsyncIterable<Row> {
  const tenth = await measure(BYTES / 10);
  const { files, parse, first, later, watched } = await measure(BYTES);
  const timesOf = (runs: readonly Run[]): number[] => runs.map(({ time }) => time);
  const overParse = pairedRatio(timesOf(first), parse);
  const ofFirst = pairedRatio(timesOf(later), timesOf(first));
  const [holdMs, addedMb, heapMb] = (["holdMs", "addedMb", "heapMb"] as const).map((kind) =>
    Math.max(...Object.values(watched).map((runs) => median(runs.map((run) => run[kind])))),
  );
  yield {
    name: `Spend, 1 GB in ${files} sessions: the first report`,
    figure: ms(median(timesOf(first))),
    ratio: `${times(overParse)} read and parse (${ms(median(parse))})`,
    target: `${TARGET.first}×`,
    met: overParse <= TARGET.first,
  };
  yield scaledRow("  against 100 MB", median(timesOf(first)), median(timesOf(tenth.first)));
  yield {
    name: "  a later report, in a new Pi",
    figure: ms(median(timesOf(later))),
    ratio: `1/${Math.round(1 / ofFirst)} of the first`,
    target: `1/${1 / TARGET.later}`,
    met: ofFirst <= TARGET.later,
  };
  yield {
    name: "  longest hold of the event loop",
    figure: ms(holdMs),
    target: `${TARGET.holdMs} ms`,
    met: holdMs <= TARGET.holdMs,
  };
  yield {
    name: "  added resident memory",
    figure: `${Math.round(addedMb)} MB`,
    target: `${TARGET.addedMb} MB`,
    met: addedMb < TARGET.addedMb,
  };
  yield { name: "  of that, in use by V8 at the peak", figure: `${Math.round(heapMb)} MB` };
}

async function measure(bytes: number) {
  const sandbox = await Sandbox.open();
  try {
    const paths: string[] = [];
    let written = 0;
    for (const shape of monthOfWork(Date.now(), PROJECTS)) {
      if (written >= bytes) break;
      paths.push(writeSession(sandbox.agentDir, madeLines({ ...shape, model: CLAUDE })));
      written += statSync(paths.at(-1)).size;
    }
    const samples = { files: paths.length, parse: [], first: [], later: [], watched: { first: [], later: [] } };
    for (let round = 0; round < ROUNDS; round++) {
      samples.parse.push(readAndParse(paths));
      // Watching the loop and the memory every millisecond slows a report, so the times are of runs of their own.
      for (const runs of [samples, samples.watched]) {
        rmSync(join(sandbox.agentDir, "pi-tbox"), { recursive: true, force: true });
        runs.first.push(await report(sandbox, paths.length, runs !== samples));
        runs.later.push(await report(sandbox, paths.length, runs !== samples));
      }
    }
    return samples;
  } finally {
    await sandbox.dispose();
  }
}

function readAndParse(paths: readonly string[]): number {
  const start = performance.now();
  for (const path of paths) for (const line of readFileSync(path, "utf8").split("\n")) if (line) JSON.parse(line);
  return performance.now() - start;
}

async function report(sandbox: Sandbox, files: number, isWatched: boolean): Promise<Run> {
  const pi = await sandbox.rpc(["-e", inside("strain.ts")]);
  try {
    if (isWatched) await pi.command("/strain");
    const start = performance.now();
    const { text } = await pi.command("/tbox spend --json");
    const time = performance.now() - start;
    if (isWatched) await pi.command("/strain");
    if (JSON.parse(text).sessions.length !== files) throw new Error("The report has not counted every session.");
    return { time, ...(isWatched && sandbox.journal("strain").at(-1)) };
  } finally {
    await pi.close();
  }
}
