// Runs git once, and keeps only one stretch of what it prints.
import { execa } from "execa";
import { findOnPath } from "../../config/programs.ts";
import { Refusal } from "../../util/refusal.ts";
import { restrainedEnvironment } from "./restraints.ts";

export interface Place {
  readonly cwd: string;
  readonly signal?: AbortSignal;
  readonly seconds?: number;
}

export interface Printed {
  /** The stretch that was asked for, or as much of it as there is. */
  readonly bytes: Buffer;
  /** Git had more to print, and was stopped. */
  readonly hasMore: boolean;
  /** Undefined if git was stopped, or never started. */
  readonly exitCode: number | undefined;
  readonly complaint: string;
}

const TIME_LIMIT_SECONDS = 60;
const COMPLAINT_CHARS = 2_000;

export async function runGit(
  args: readonly string[],
  { cwd, signal, seconds = TIME_LIMIT_SECONDS }: Place,
  { from, length }: { from: number; length: number },
): Promise<Printed> {
  const program = findOnPath("git");
  if (!program) throw new Refusal("git was not found on PATH. Ask the user to install it, or to paste the diff.");
  const git = execa(program, args, {
    cwd,
    env: restrainedEnvironment(),
    extendEnv: false,
    stdin: "ignore",
    encoding: "buffer",
    buffer: false,
    reject: false,
    timeout: seconds * 1000,
    cancelSignal: signal,
  });

  let complaint = "";
  // Warnings come first, and the cause of a failure last.
  git.stderr?.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(-COMPLAINT_CHARS);
  });
  const kept: Buffer[] = [];
  const end = from + length;
  let seen = 0;
  git.stdout?.on("data", (chunk: Buffer) => {
    if (seen < end && seen + chunk.length > from) kept.push(chunk.subarray(Math.max(0, from - seen), end - seen));
    seen += chunk.length;
    if (seen > end) git.kill();
  });

  const { exitCode, timedOut, isCanceled, shortMessage = "", originalMessage } = await git;
  if (isCanceled) throw new Refusal("git was stopped, as the call was cancelled.");
  if (timedOut) throw new Refusal(`git was stopped after ${seconds} seconds. Ask for fewer paths or commits.`);
  const accident = exitCode === undefined && seen <= end ? (originalMessage ?? shortMessage) : "";
  return { bytes: Buffer.concat(kept), hasMore: seen > end, exitCode, complaint: complaint.trim() || accident };
}
