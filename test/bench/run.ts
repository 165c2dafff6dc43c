import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { type Inputs, readInputs } from "./inputs.ts";
import { bill } from "./measures/bill.ts";
import { listAsText } from "./measures/list-text.ts";
import { memory } from "./measures/memory.ts";
import { blackbox, list, picker } from "./measures/panels.ts";
import { foldedText, request } from "./measures/request.ts";
import { ranking, search } from "./measures/search.ts";
import { servers } from "./measures/servers.ts";
import { sessions } from "./measures/sessions.ts";
import { spend } from "./measures/spend.ts";
import { startUp } from "./measures/start-up.ts";
import { toggle } from "./measures/toggle.ts";
import { formatRow, HEADING, type Row } from "./rows.ts";

const MEASURES: Record<string, (inputs: Inputs) => AsyncIterable<Row>> = {
  start: startUp,
  toggle,
  request,
  folded: foldedText,
  list,
  picker,
  blackbox,
  text: listAsText,
  memory,
  spend,
  search,
  ranking,
  servers,
  bill,
  sessions,
};

const USAGE = `Usage: npm run bench -- [measure...] [--catalog <file>] [--queries <file>]... [--servers <folder>]
  [--sessions <file> [--setups <name,...>] [--only <number,...>] [--out <folder>]]
Measures: ${Object.keys(MEASURES).join(", ")}. See docs/performance.md.`;

/** Prints each row as it is measured, and gives the exit code. A missed target is a figure, not a failure. */
async function runBenchmark(args: string[]): Promise<number> {
  let chosen: { names: string[]; inputs: Inputs };
  try {
    chosen = parse(args);
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    return 1;
  }
  const { names, inputs } = chosen;
  const machine = `${availableParallelism()} × ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`;
  console.log(`Node ${process.version}, ${machine}. Tools: ${inputs.toolSource}.\n\n${formatRow(HEADING)}`);
  for (const name of names) {
    for await (const row of MEASURES[name](inputs)) console.log(formatRow(row));
    console.log();
  }
  console.log(`Took ${Math.round(process.uptime())} s.`);
  return 0;
}

function parse(args: string[]): { names: string[]; inputs: Inputs } {
  const text = { type: "string" } as const;
  const options = {
    catalog: text,
    queries: { ...text, multiple: true },
    servers: text,
    sessions: text,
    setups: text,
    only: text,
    out: text,
  };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const unknown = positionals.find((name) => !Object.hasOwn(MEASURES, name));
  if (unknown !== undefined) throw new Error(`There is no measure named "${unknown}".`);
  return { names: positionals.length > 0 ? positionals : Object.keys(MEASURES), inputs: readInputs(values) };
}

process.exitCode = await runBenchmark(process.argv.slice(2));
