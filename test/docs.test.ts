import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { usageOf } from "../src/commands/command.ts";
import { commandTables } from "../src/commands/tables.ts";
import { ENTRY } from "../src/policy/entries.ts";
import { LIMITS } from "../src/policy/limits.ts";
import { CLAIM_TRANSITIONS, TRANSITIONS } from "../src/policy/memory/states.ts";
import { grouped } from "../src/util/text.ts";
import { SAMPLE_FEATURES } from "../stories/sample-features.ts";

const read = (path) => readFileSync(path, "utf8");
const rowsOf = (page) =>
  read(page)
    .split("\n")
    .filter((line) => line.startsWith("|"))
    .map((line) =>
      line
        .split(/(?<!\\)\|/)
        .slice(1, -1)
        .map((cell) => cell.trim().replaceAll("\\|", "|")),
    );
const matches = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))].sort();

test("the command reference equals the command tables", () => {
  const rows = commandTables(SAMPLE_FEATURES).flatMap(({ name, commands }) =>
    commands.map((row) => [`\`${usageOf(name, row)}\``, row.summary]),
  );
  expect(
    rowsOf("docs/commands.md")
      .filter(([first]) => first.startsWith("`/"))
      .sort(),
  ).toEqual(rows.sort());
});

test("the key reference names every binding, and no other", () => {
  const source = globSync("{hooks,components,src/features}/**/*.{ts,tsx}").map(read).join("");
  expect(matches(read("docs/commands.md"), /`(tbox\.[\w.]+)`/g)).toEqual(matches(source, /\bid: "(tbox\.[\w.]+)"/g));
});

test("the limits page has every limit's value", () => {
  const documented = rowsOf("docs/limits.md")
    .slice(2)
    .map(([, limit]) => limit.split(" ")[0]);
  expect(documented.sort()).toEqual(Object.values(LIMITS).map(grouped).sort());
});

test("the formats page has every session entry", () => {
  const page = read("docs/formats.md");
  expect(Object.values(ENTRY).filter((type) => !page.includes(`| \`${type}\``))).toEqual([]);
});

test("every link leads to a file and a heading, and every page and picture is linked", () => {
  const linked = new Set();
  for (const page of ["README.md", "CHANGELOG.md", ...globSync("docs/*.md")]) {
    for (const link of matches(read(page), /\]\((?!https?:)([^)]+)\)/g)) {
      const [file, anchor] = link.split("#");
      const target = file ? join(dirname(page), file) : page;
      expect(existsSync(target), `${page}: ${link}`).toBe(true);
      linked.add(target);
      if (!anchor) continue;
      const anchors = matches(read(target), /^#+ (.+)$/gm).map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
      expect(anchors, `${page}: ${link}`).toContain(anchor);
    }
  }
  expect(globSync(["docs/*.md", "docs/pictures/*"]).filter((file) => !linked.has(file))).toEqual([]);
});

test("the architecture page has the reducer's transitions", () => {
  const documented = rowsOf("docs/architecture.md").filter(([, states]) => /^\w+ → /.test(states));
  const rows = Object.entries({ ...TRANSITIONS, ...CLAIM_TRANSITIONS }).map(([name, moves]) => [
    `\`${name}\``,
    Object.entries(moves)
      .map((move) => move.join(" → "))
      .join(", "),
  ]);
  expect(documented.map((row) => row.slice(0, 2))).toEqual(rows);
});

test("the formats page has every setting", () => {
  const keys = SAMPLE_FEATURES.flatMap(({ settings = [] }) => settings.map(({ key }) => key));
  expect(keys.length).toBeGreaterThan(0);
  expect(keys.filter((key) => !read("docs/formats.md").includes(`| \`tbox.${key}\``))).toEqual([]);
});
