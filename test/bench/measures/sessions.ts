import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sum } from "../replay/families.ts";
import { pureReplayOf, spendSavingOf, UNITS_PER_DOLLAR } from "../replay/pure.ts";
import { runOf } from "../replay/runs.ts";
import { SETUPS } from "../replay/setups.ts";
import { median } from "../rows.ts";

const DEARER = 1.05;
const FAITHFUL = 0.03;

const times = (ratio) => `${ratio.toFixed(3)}×`;
const percent = (part, whole) => `${((100 * part) / (whole || 1)).toFixed(1)}%`;
const total = (runs, field) => sum(runs.map((run) => run[field]));

/** Recorded sessions, replayed in the real Pi. */
export async function* sessions({ replay }) {
  if (!replay) return yield { name: "Real sessions: skipped, as they need --sessions" };
  const folder = replay.folder ?? mkdtempSync(join(tmpdir(), "tbox-replay-"));
  const runAll = (name) => Array.fromAsync(replay.sessions, (session) => runOf(session, name, folder));
  yield { name: `${replay.sessions.length} real sessions, kept in ${folder}` };
  const bare = await runAll("bare");
  yield* againstRecording(bare);
  for (const name of replay.setups) {
    const runs = await runAll(name);
    if (name !== "bare") yield* againstBare(SETUPS[name].label, runs, bare);
    yield* againstPureReplay(SETUPS[name], runs, bare, folder);
  }
  // Bare Pi is the baseline of a saving, so only folding alone has one to check.
  if (!replay.setups.includes("fold")) return;
  const folded = await runAll("fold");
  yield againstStatus(folded, bare);
  yield await againstSpend(folded, bare, folder);
}

async function againstSpend(runs, bare, folder) {
  const whole = total(bare, "bill");
  const told = sum(await Array.fromAsync(bare, (run) => spendSavingOf(run, folder)));
  const real = whole - total(runs, "bill");
  return {
    name: "  folding: what Spend says that it would have saved",
    figure: percent(told, whole),
    ratio: `${percent(real, whole)} in the real Pi`,
    target: `±${FAITHFUL * 100} points`,
    met: Math.abs(told - real) <= FAITHFUL * whole,
  };
}

function* againstPureReplay(setup, runs, bare, folder) {
  const began = performance.now();
  const bills = bare.map((run) => pureReplayOf(run, folder)(setup).bill);
  const ratio = `${((performance.now() - began) / 1000).toFixed(1)} s`;
  yield { ...errorRow("the pure replay's errors, added up", bills, runs), ratio };
}

function againstStatus(runs, bare) {
  const bills = runs.map(({ fold }, at) => bare[at].bill - fold.netPrice * UNITS_PER_DOLLAR);
  return errorRow("folding: the errors of the saving in status, added up", bills, runs);
}

function errorRow(name, bills, runs) {
  const error = sum(bills.map((bill, at) => Math.abs(bill - runs[at].bill)));
  const whole = total(runs, "bill");
  return {
    name: `  ${name}`,
    figure: percent(error, whole),
    target: `${FAITHFUL * 100}%`,
    met: error <= FAITHFUL * whole,
  };
}

function* againstRecording(runs) {
  const ratio = total(runs, "bill") / total(runs, "recordedBill");
  const ratios = runs.map(({ bill, recordedBill }) => bill / recordedBill);
  const isFaithful = (each) => Math.abs(each - 1) <= FAITHFUL;
  yield {
    name: `${SETUPS.bare.label}, against the recorded bill`,
    figure: times(ratio),
    ratio: `from ${times(Math.min(...ratios))} to ${times(Math.max(...ratios))}`,
    target: `±${FAITHFUL * 100}%`,
    met: isFaithful(ratio),
  };
  yield { name: "  median session", figure: times(median(ratios)) };
  yield {
    name: `  sessions more than ${FAITHFUL * 100}% off`,
    figure: `${ratios.filter((each) => !isFaithful(each)).length}`,
  };
}

function* againstBare(label, runs, bare) {
  const ratios = runs.map(({ bill }, at) => bill / bare[at].bill);
  const worst = Math.max(...ratios);
  const gone = total(runs, "goneEdits");
  const quoting = total(runs, "quotingEdits");
  yield {
    name: `${label}, against bare Pi`,
    figure: times(total(runs, "bill") / total(bare, "bill")),
    ratio: `${total(runs, "compactions")} compactions`,
  };
  yield { name: "  median session", figure: times(median(ratios)) };
  yield { name: "  worst session", figure: times(worst), ratio: `number ${runs[ratios.indexOf(worst)].session}` };
  yield { name: `  sessions over ${DEARER}×`, figure: `${ratios.filter((ratio) => ratio > DEARER).length}` };
  yield {
    name: `  edits that quote what is gone: ${gone} of ${total(runs, "edits")}`,
    figure: percent(gone, total(runs, "edits")),
    ratio: `${percent(gone, quoting)} of the ${quoting} that quote`,
  };
}
