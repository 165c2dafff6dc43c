import { filler } from "../bench/workload.ts";
import { createSandbox } from "./harness.ts";

export const json = async (pi, line) => JSON.parse((await pi.command(`${line} --json`)).text);
export const idIn = (note) => /tbox_recall \{"id":"(\w+)"/.exec(note)?.[1];
export const isNote = ({ text }) => text.startsWith("[Folded ");
export const notesIn = (request) => request.raw.split("[Folded ").length - 1;
export const recall = (args) => ({ tool: "tbox_recall", args });
export const textOf = (file, chars = 8_000) => `File ${file}.\n${filler(chars, file)}`;

/** With no discount for cached text, there is nothing to wait for. */
export const EAGER = { cost: { input: 1, cacheRead: 1 } };
/** Writes so dear that no batch repays them. */
export const RELUCTANT = { cost: { input: 1, cacheRead: 0.1, cacheWrite: 1e6 } };

/** A Pi with folding on, whose model reads one new file after another. */
export async function startReader({ tbox = {}, args = [], prepare = (_sandbox) => {}, ...options } = {}) {
  const settings = {
    ...options.settings,
    tbox: { fold: true, folding: { recentChars: 10_000 }, ...options.settings?.tbox, ...tbox },
  };
  const sandbox = await createSandbox({ ...options, settings });
  prepare(sandbox);
  const session = { sandbox, pi: await sandbox.rpc(args), files: 0, model: sandbox.model };
  const reads = (count, chars) =>
    Array.from({ length: count }, () => {
      sandbox.write(`${session.files}.txt`, textOf(session.files, chars));
      return { tool: "read", args: { path: `${session.files++}.txt` } };
    });
  /** One prompt that reads so many new files in turn. */
  const read = (count, chars) => {
    sandbox.model.reply(...reads(count, chars));
    return session.pi.prompt();
  };
  const causes = async () => (await session.pi.entries("tbox-fold")).map(({ data }) => data.cause);
  const cost = async () => (await session.pi.send({ type: "get_session_stats" })).cost;
  return Object.assign(session, { read, reads, causes, cost });
}
