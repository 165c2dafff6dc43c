// Records the built checkout as a release: npm run record-release <name>
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { READING, STORED, WORLD, WRITING } from "./scenario.ts";
import { type Files, RELEASES_DIR, type Step, Visit } from "./visit.ts";

const [name = ""] = process.argv.slice(2);
const folder = join(RELEASES_DIR, name);
if (!/^\w[\w.-]*$/.test(name) || existsSync(folder)) {
  console.error("Usage: npm run record-release <name>, with a new name. A recorded release is never rewritten.");
  process.exit(1);
}

async function record(steps: Step[], stored: Files, keep: string[] = []): Promise<{ log: string; kept: Files }> {
  const visit = await Visit.open(WORLD, stored);
  try {
    let log = "";
    for (const step of steps) log += `${JSON.stringify({ step, ...(await visit.take(step)) })}\n`;
    const kept = keep.map((path) => [path, visit.withPlaceholders(visit.sandbox.read(join("..", path)))]);
    return { log, kept: Object.fromEntries(kept) };
  } finally {
    await visit.sandbox.dispose();
  }
}

const { log, kept } = await record(WRITING, {}, STORED);
const files: Files = { "world.json": `${JSON.stringify(WORLD)}\n`, "writing.jsonl": log };
for (const [path, text] of Object.entries(kept)) files[`stored/${path}`] = text;
for (const [visit, steps] of Object.entries(READING)) files[`reading/${visit}.jsonl`] = (await record(steps, kept)).log;

// Only now, so that a failed run leaves no half of a release.
for (const [path, text] of Object.entries(files)) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}
console.log(`Recorded ${Object.keys(files).length} files in ${folder}`);
