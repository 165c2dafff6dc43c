import { setImmediate as afterReads, setTimeout as delay } from "node:timers/promises";
import { execa } from "execa";
import { LIMITS } from "../../policy/limits.ts";
import { objectIn } from "../../util/json.ts";
import { messageOf } from "../../util/refusal.ts";
import { type Ending, type Outcome, outcomeOf } from "./outcome.ts";
import type { Program } from "./program.ts";
import type { Reaper } from "./reaper.ts";

export interface Launch {
  readonly name: string;
  readonly program: Program;
  readonly cwd: string;
  readonly stdin?: string;
}

export interface Run {
  readonly pid: number | undefined;
  /** Never rejects. */
  readonly outcome: Promise<Outcome>;
  /** `why` completes "was stopped …". */
  readonly stop: (why: string) => void;
}

/** A child left in the background keeps the pipes open, so after the exit we wait for them only this long. */
const DRAIN_MS = 200;

export function runCommand({ name, program, cwd, stdin }: Launch, reaper: Reaper): Run {
  const subprocess = execa(program.file, program.args, {
    cwd,
    env: program.env,
    ...(stdin === undefined ? { stdin: "ignore" } : { input: stdin }),
    buffer: false,
    reject: false,
    cleanup: false,
    killDescendants: true,
  });
  const { pid } = subprocess;
  const hasGroup = pid !== undefined && process.platform !== "win32";
  if (hasGroup) reaper.watch(pid);

  let cutShort: Ending | undefined;
  let ended: Promise<unknown> | undefined;
  let isOver = false;
  const cut = (ending: Ending): void => {
    if (cutShort || isOver) return;
    cutShort = ending;
    if (hasGroup) ended = reaper.end([pid]);
    else subprocess.kill();
  };

  const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let bytes = 0;
  for (const stream of ["stdout", "stderr"] as const) {
    subprocess[stream]?.on("data", (chunk: Buffer) => {
      if (isOver || bytes > LIMITS.commandOutputBytes) return;
      chunks[stream].push(chunk);
      bytes += chunk.length;
      if (bytes > LIMITS.commandOutputBytes) cut({ kind: "overflow" });
    });
  }

  const exit = async (): Promise<Ending> => {
    if (pid === undefined) return { kind: "unstarted", why: whyUnstarted(await subprocess) };
    const ending = await new Promise<Ending>((resolve) => {
      subprocess.nodeChildProcess.once("exit", (code, signal) => resolve({ kind: "exit", code, signal }));
    });
    await Promise.race([subprocess, delay(DRAIN_MS).then(() => afterReads())]);
    await ended;
    return cutShort ?? ending;
  };
  const outcome = exit().then((ending) => {
    isOver = true;
    reaper.sweep();
    const decode = (parts: Buffer[]): string => new TextDecoder().decode(Buffer.concat(parts.splice(0)));
    return outcomeOf(name, ending, { stdout: decode(chunks.stdout), stderr: decode(chunks.stderr) });
  });
  return { pid, outcome, stop: (why) => cut({ kind: "stopped", why }) };
}

function whyUnstarted(failure: unknown): string {
  const { code, originalMessage } = objectIn(failure);
  if (code === "E2BIG") return 'the input is too long for an argument. Its definition needs input = "stdin"';
  if (code === "ENOENT") return `${originalMessage}. Check the interpreter on its #! line`;
  return messageOf(originalMessage ?? failure);
}
