import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";

/** Everything that starts one Pi. */
export interface Launch {
  /** The default is `process.execPath`. */
  readonly command?: string;
  readonly args: string[];
  readonly cwd: string;
  readonly env: Record<string, string>;
}

/** A process that the sandbox has to end. */
export interface Closable {
  close(): Promise<unknown>;
}

const GRACE_MS = 10_000;

/** Asks a process to end, so that Pi can stop its own children, and kills it if it does not. */
export async function stop<T>(child: { kill(signal: NodeJS.Signals): unknown }, exited: Promise<T>): Promise<T> {
  child.kill("SIGTERM");
  const timer = setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
  return exited.finally(() => clearTimeout(timer));
}

/** A Pi on pipes, with all that it has written so far. */
export class PipedProcess implements Closable {
  readonly child: ChildProcessWithoutNullStreams;
  /** The exit code, or null after a signal, once all output is read. */
  readonly exited: Promise<number | null>;
  stdout = "";
  stderr = "";
  hasExited = false;

  constructor({ command = process.execPath, args, cwd, env }: Launch) {
    this.child = spawn(command, args, { cwd, env });
    this.child.stdout.setEncoding("utf8").on("data", (text) => {
      this.stdout += text;
    });
    this.child.stderr.setEncoding("utf8").on("data", (text) => {
      this.stderr += text;
    });
    // A write to a Pi that has died is reported by whoever waits for its answer.
    this.child.stdin.on("error", () => {});
    this.exited = new Promise((resolve, reject) => {
      this.child.on("error", reject).on("close", (code) => {
        this.hasExited = true;
        resolve(code);
      });
    });
  }

  close(): Promise<number | null> {
    return stop(this.child, this.exited);
  }
}
