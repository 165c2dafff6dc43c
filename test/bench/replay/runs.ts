// Keeps finished runs in a folder, as `<set-up>/<session>.jsonl` and `.json`.
import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeFileSync } from "atomically";
import { PACKAGE_DIR } from "../../support/sandbox.ts";
import { play } from "./play.ts";
import { SETUPS } from "./setups.ts";

/** The figures of a run. A kept one counts only if it is of the same recording and, where we run, the same build. */
export async function runOf(session, name, folder) {
  const setup = SETUPS[name];
  const path = join(folder, name, String(session.number));
  const fingerprint = hash("md5", JSON.stringify([session, setup, setup.folds && buildHashes()]));
  const kept = existsSync(`${path}.json`) && JSON.parse(readFileSync(`${path}.json`, "utf8"));
  if (kept.fingerprint === fingerprint) return kept;

  mkdirSync(join(folder, name), { recursive: true });
  for (const ending of ["json", "jsonl"]) rmSync(`${path}.${ending}`, { force: true });
  const figures = await play(session, setup, `${path}.jsonl`).catch((cause) => {
    throw new Error(`Session ${session.number} failed as ${name}.`, { cause });
  });
  const run = { session: session.number, fingerprint, ...figures };
  writeFileSync(`${path}.json`, `${JSON.stringify(run, null, 2)}\n`);
  return run;
}

function buildHashes() {
  const entries = readdirSync(join(PACKAGE_DIR, "dist"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => hash("md5", readFileSync(join(parentPath, name))));
}
