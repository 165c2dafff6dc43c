import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { until } from "../support/wait.ts";

const STAND_IN = fileURLToPath(new URL("../support/fixtures/stand-in-command.mjs", import.meta.url));

/** A definition that runs the stand-in program in one of its modes. */
export function definition(mode, more = "", usage = `await tools.${mode}("x")`) {
  return `usage = '${usage}'\ncommand = ${JSON.stringify(STAND_IN)}\nargs = ["${mode}"]\n${more}\n`;
}

/** Waits until `count` stand-ins have written their pid to the file. */
export async function pidsIn(file, count) {
  const read = () =>
    existsSync(file) ? readFileSync(file, "utf8").trim().split("\n").filter(Boolean).map(Number) : [];
  await until(() => read().length === count);
  return read();
}

/** A zombie has ended, though a container with no init never collects it. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export function untilEnded(pids) {
  return until(
    () => !pids.some(isAlive),
    () => `the end of ${pids.filter(isAlive)}`,
  );
}
