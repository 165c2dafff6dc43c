import {
  appendFileSync,
  copyFileSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { NOW } from "../../stories/spend/sample-spend.ts";
import { basisOf } from "../support/basis.ts";
import { historyIn } from "../support/history.ts";
import { madeLines, sessionId, writeSession } from "../support/made-history.ts";
import { CLAUDE } from "../support/model/claude.ts";
import { scratchFolder } from "../support/scratch.ts";
import { answersIn, recorded, reportOn, sum } from "./support.ts";

const made = (seed = 1, requests = 20) => madeLines({ seed, project: "/p", startedAt: NOW - 3_600_000, requests });
const LINES = made();

function folderWith(...files) {
  const root = scratchFolder();
  const paths = files.map((lines) => writeSession(root, lines));
  const indexPath = join(root, "index");
  const report = async (options) => reportOn(await historyIn(dirname(paths[0]), { indexPath, ...options }));
  return { paths, indexPath, report };
}

function changed(change) {
  const lines = structuredClone(LINES);
  change(
    lines,
    answersIn(lines).map(({ message }) => message),
  );
  return lines;
}

test.each([
  ["a line that does not parse", LINES.toSpliced(9, 0, '{"type":"message","id":'), ["line"]],
  ["a broken chain", changed((lines) => Object.assign(lines[9], { parentId: "gone" })), ["link"]],
  ["a chain that loops", changed((lines) => Object.assign(lines[2], { parentId: lines[8].id })), ["link"]],
  ["a title before the header", [{ type: "title", title: "Mend it" }, ...LINES], []],
  ["an entry that we do not know", [...LINES, { type: "ttsr", id: "x", parentId: LINES.at(-1).id }], ["unknown:ttsr"]],
  [
    "a role that we do not know",
    [...LINES, { type: "message", id: "x", parentId: null, message: { role: "fileMention" } }],
    ["unknown:fileMention"],
  ],
  [
    "version 1",
    LINES.map(({ id, parentId, version, ...line }) => (line.type === "session" ? { ...line, id } : line)),
    [],
  ],
  ["an answer with no usage", changed((_lines, answers) => delete answers[4].usage), ["no-usage"]],
  ["an answer with no content", changed((_lines, answers) => delete answers[4].content), []],
  [
    "counts that are not numbers",
    changed((_lines, answers) => Object.assign(answers[4].usage, { input: "12", output: null })),
    [],
  ],
  [
    "tokens that are reported twice",
    changed((_lines, answers) => Object.assign(answers[0].usage, { input: answers[0].usage.cacheWrite })),
    ["counted-twice"],
  ],
])("with %s, the total is what was recorded and the flaw is named", async (_name, lines, kinds) => {
  const { paths, report } = folderWith(lines);
  const before = [readFileSync(paths[0]), statSync(paths[0]).mtimeMs];
  const { total, parts, leftOut } = await report();
  expect(total.cost).toBeCloseTo(recorded(lines), 9);
  expect(sum(parts)).toBeCloseTo(total.cost, 9);
  expect(parts.find(({ id }) => id === "tool:read").cost).toBeGreaterThan(total.cost / 20);
  expect(leftOut.map(({ kind, count, files }) => [kind, count, files])).toEqual(kinds.map((kind) => [kind, 1, paths]));
  expect([readFileSync(paths[0]).toString(), statSync(paths[0]).mtimeMs]).toEqual([before[0].toString(), before[1]]);
});

test("a BOM, CRLF and blank lines change nothing", async () => {
  const { paths, report } = folderWith(LINES);
  const { total, parts } = await report();
  writeFileSync(paths[0], `\ufeff${readFileSync(paths[0], "utf8").replaceAll("\n", "\r\n\r\n")}`);
  expect(await report()).toMatchObject({ total, parts, leftOut: [] });
});

test("a file that is no session is named, and the others are counted", async () => {
  const { paths, report } = folderWith(LINES);
  writeFileSync(join(dirname(paths[0]), "notes.jsonl"), '{"note":1}\n');
  const { total, leftOut } = await report();
  expect(total.cost).toBeCloseTo(recorded(LINES), 9);
  expect(leftOut[0].text).toBe("Not counted in full, as it does not start with a session header: notes.jsonl");
});

test("every branch is counted, once", async () => {
  const other = made(2, 8).slice(2);
  const lines = [...LINES, { ...other[0], parentId: answersIn(LINES)[5].id }, ...other.slice(1)];
  const { total, parts } = await folderWith(lines).report();
  expect(total).toMatchObject({ cost: expect.closeTo(recorded(lines), 9), requests: 28 });
  expect(sum(parts)).toBeCloseTo(total.cost, 9);
});

test("what forks copied is counted once, also when the session that they copied is gone", async () => {
  const { paths, report } = folderWith(LINES);
  const forks = [2, 3].map((seed) => {
    const [header, , first, ...rest] = made(seed, 5);
    const own = [{ ...first, parentId: LINES.at(-1).id }, ...rest];
    const timestamp = new Date(NOW + seed).toISOString();
    writeSession(join(paths[0], "../../.."), [
      { ...header, timestamp, parentSession: paths[0] },
      ...LINES.slice(1),
      ...own,
    ]);
    return own;
  });
  const all = recorded([...LINES, ...forks.flat()]);
  const { total, sessions } = await report();
  expect(total.cost).toBeCloseTo(all, 9);
  expect(sessions.find(({ id }) => id === sessionId(3)).cost).toBeCloseTo(recorded(forks[1]), 9);
  rmSync(paths[0]);
  expect((await report()).total.cost).toBeCloseTo(all, 9);
});

test("a fork that was made through a link or from a backup does not hide its parent", async () => {
  const { paths, report } = folderWith(LINES);
  const backup = join(paths[0], "../../../a-backup.jsonl");
  copyFileSync(paths[0], backup);
  const [header] = made(2);
  writeSession(dirname(backup), [{ ...header, parentSession: backup }, ...LINES.slice(1)]);
  expect((await report()).sessions).toMatchObject([{ path: paths[0], cost: expect.closeTo(recorded(LINES), 9) }]);
});

test("a subfolder, where subagents keep their sessions, is named and not counted", async () => {
  const { paths, report } = folderWith(LINES);
  const nested = join(dirname(paths[0]), "run-0");
  writeSession(nested, made(2));
  const { total, leftOut } = await report();
  expect(total.cost).toBeCloseTo(recorded(LINES), 9);
  expect(leftOut).toMatchObject([{ kind: "folder", files: [nested] }]);
});

test.each([
  [{ cost: { total: 0.5 } }],
  [{ input: 900, output: 20, cost: 0.5 }],
  [{ input: 900, output: 20, cost: { input: 0.4, output: 0.1 } }],
])("an answer with the usage %j costs fifty cents", async (usage) => {
  const lines = made(1, 1);
  answersIn(lines)[0].message.usage = usage;
  expect(await folderWith(lines).report()).toMatchObject({ total: { cost: 0.5, requests: 1 }, leftOut: [] });
});

test("the index holds no text, and spares a second reading", async () => {
  const { paths, indexPath, report } = folderWith(LINES);
  utimesSync(paths[0], 1e9, 1e9);
  const { total } = await report();
  const index = readFileSync(indexPath, "utf8");
  for (const text of [LINES[2].message.content[0].text, "orders.sum", "npm test", "service.ts", "nightly import"]) {
    expect(JSON.stringify(LINES)).toContain(text);
    expect(index).not.toContain(text);
  }
  writeFileSync(paths[0], " ".repeat(statSync(paths[0]).size));
  utimesSync(paths[0], 1e9, 1e9);
  expect((await report()).total).toEqual(total);
});

test.each([
  ["lost", (path) => rmSync(path)],
  ["cut short", (path) => truncateSync(path, 700)],
  ["altered", (path) => writeFileSync(path, readFileSync(path, "utf8").replaceAll('"cost":0.', '"cost":9.'))],
  ["not text", (path) => writeFileSync(path, Buffer.from([0xff, 0, 0x0a, 0x7b]))],
])("an index that is %s changes no figure", async (_name, damage) => {
  const { indexPath, report } = folderWith(LINES, made(2));
  const { total, parts, whatIf } = await report();
  damage(indexPath);
  expect(await report()).toMatchObject({ total, parts, whatIf });
});

test("the index forgets a session that was deleted, and does not grow with one that keeps changing", async () => {
  const { paths, indexPath, report } = folderWith(LINES, made(2));
  for (let change = 1; change <= 6; change++) {
    utimesSync(paths[0], change, change);
    await report();
    expect(readFileSync(indexPath, "utf8").trim().split("\n").length).toBeLessThanOrEqual(4);
  }
  expect(readFileSync(indexPath, "utf8")).toContain(sessionId(2));
  rmSync(paths[1]);
  await report();
  expect(readFileSync(indexPath, "utf8")).not.toContain(sessionId(2));
});

test("a session that has grown, and a change of what it is replayed under, are read again", async () => {
  const lines = made(1, 150);
  const { paths, report } = folderWith(lines.slice(0, 50));
  await report();
  appendFileSync(
    paths[0],
    lines
      .slice(50)
      .map((line) => `${JSON.stringify(line)}\n`)
      .join(""),
  );
  const grown = await report();
  expect(grown.total.cost).toBeCloseTo(recorded(lines), 9);
  const smaller = await report({ basis: basisOf({ ...CLAUDE, contextWindow: 100_000 }) });
  expect(smaller.level.tally.fold.would).not.toEqual(grown.level.tally.fold.would);
});

test("history past the limit is refused before any of it is read", async () => {
  const { paths, report } = folderWith(LINES);
  // It is sparse, and takes no room.
  truncateSync(paths[0], 11 * 2 ** 30);
  await expect(report()).rejects.toThrow(/hold 11\.0 GB, over the limit of 10 GB\. Choose a shorter period/);
});
