import { expect, test } from "vitest";
import { splitHeredocs } from "../../src/features/blackbox/syntax/heredocs.ts";
import { HINTED_LANGUAGES } from "../../src/features/blackbox/syntax/hints.ts";
import { languageChoices } from "../../src/features/blackbox/syntax/language-choices.ts";
import { renditionsOf } from "../../src/features/blackbox/syntax/rendition.ts";
import { runsTests } from "../../src/features/blackbox/syntax/test-runners.ts";
import { installedGrammars } from "../../src/pi/workarounds/installed-grammars.ts";
import { ran, recordsOf } from "../../stories/blackbox/sample-session.ts";

const rendered = (tool, args, output, chosen?) => {
  const [record] = recordsOf([ran(tool, args, output)]);
  return renditionsOf(record, record.sections.at(-1), chosen)(0, Infinity);
};
const listing = (command, output, chosen?) =>
  rendered("bash", { command }, output, chosen).lines.map(({ prefix, language }) => [prefix, language]);

test("test runners are told from commands that mention them", () => {
  const tests = [
    ...["npm test", "npm run -s test:unit", "pnpm --filter web test", "yarn jest", "cd a && CI=1 npx vitest run 2>&1"],
    ...["timeout 60 ./node_modules/.bin/jest", "uv run pytest -q", "python3 -m unittest", "go test ./...", "bun test"],
    ...["cargo +nightly test", "./gradlew :app:test", "make -j4 check", "node --test", "bundle exec rspec"],
  ];
  const others = [
    ...['echo "a; npm test"', "grep -r pytest .", "test -f a", "npm install vitest", "cat jest.config.js", "ls test"],
    ...["git commit -m 'go test'", "cat > a.sh <<EOF\nnpm test\nEOF", "npm run build"],
  ];
  expect([...tests, ...others].filter(runsTests)).toEqual(tests);
});

test.for([
  ["python3.12 - <<'E'", "python"],
  ["cd a && node <<E", "javascript"],
  ['cat <<-"E" | ruby', "ruby"],
  ["perl <<E", "perl"],
  ["lua <<E", "lua"],
  ["julia <<E", "julia"],
  ["/usr/bin/php <<E", "php"],
  ["pwsh -Command - <<E", "powershell"],
  ["cat > q.sql <<E", "sql"],
  ["python3 -V; cat <<E", undefined],
])("the heredoc of %s is %s", ([opener, language]) => {
  expect(splitHeredocs(`${opener}\nbody\nE\nls`).map((part) => [part.text, part.language])).toEqual([
    [opener, "bash"],
    ["body", language],
    ["E\nls", "bash"],
  ]);
});

test.for([
  ["docs/README.MD", "markdown"],
  ["Dockerfile.dev", "dockerfile"],
  ["a/Makefile", "makefile"],
  ["CMakeLists.txt", "cmake"],
  ["a.d.ts", "typescript"],
  ["a.fsx", "fsharp"],
  ["Cargo.toml", "ini"],
  ["go", undefined],
  ["a.constructor", undefined],
  ["bin/run", "python", "#!/usr/bin/env -S python3 -u\n"],
])("a read of %s is %s", ([path, language, text = "def a(): pass"]) => {
  expect(rendered("read", { path }, text).language).toBe(language);
});

test.for([
  ['{"a": 1}', "code"],
  ["--- a\n+++ b\n@@ -1 +1 @@\n-a\n+b", "diff"],
  ["# Title\n- item\n```js\n1\n```", "log"],
  ['{"a": 1} and more', "log"],
  ["a.c:3:1: error: no such type", "log"],
])("the output %j is drawn as %s", ([output, as]) => {
  expect(rendered("bash", { command: "make" }, output).as).toBe(as);
});

test("search results take their language from file names, headings or the searched paths", () => {
  expect(listing("rg -n x", "a-1-b.rs-7-at 10:30:00\na-1-b.rs:8:x\n--\nb.py:2:5:x")).toEqual([
    ["a-1-b.rs-7-", "rust"],
    ["a-1-b.rs:8:", "rust"],
    ["--", undefined],
    ["b.py:2:5:", "python"],
  ]);
  expect(listing("rg --heading -n x", "a.go\n950:x\n951-y\n\nLICENSE\n1:x").filter(([, language]) => language)).toEqual(
    [
      ["950:", "go"],
      ["951-", "go"],
    ],
  );
  expect(listing("grep -nh -A 2 'a.py' a.mjs b.d.ts 2>/dev/null | head", "1:x")).toEqual([["1:", "typescript"]]);
  expect(listing("rg -nI x a.py b.rs", "1:x")).toEqual([["1:", undefined]]);
  expect(listing("cat a | grep -n a.py", "1:x")).toEqual([["1:", undefined]]);
  expect(rendered("grep", { pattern: "x" }, "a.py:3: x").lines).toMatchObject([{ language: "python" }]);
});

test("search results stay a listing under a chosen language, Markdown included", () => {
  expect(listing("rg -n x", "a.md:1:# x", "markdown")).toEqual([["a.md:1:", "markdown"]]);
  expect(listing("rg -n x", "a.md:1:# x", "rust")).toEqual([["a.md:1:", "rust"]]);
});

test("the picker has every grammar of Pi's, exact names before aliases before parts", () => {
  const grammars = installedGrammars();
  const first = (query) => languageChoices(grammars, query)[0].id;
  expect(grammars.length).toBeGreaterThan(180);
  expect(grammars.map(({ id }) => id)).toEqual(expect.arrayContaining(HINTED_LANGUAGES));
  const expected = { js: "javascript", java: "java", RS: "rust", toml: "ini", md: "markdown", c: "c", r: "r" };
  expect(Object.keys(expected).map(first)).toEqual(Object.values(expected));
});
