import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { exportDocument } from "../../src/features/blackbox/export/markdown.ts";
import { MARKER } from "../../src/features/blackbox/records/marker.ts";
import { latestMatches, reportJson } from "../../src/features/blackbox/report.ts";
import { custom, ran, recordsOf, said } from "../../stories/blackbox/sample-session.ts";

const one = (...entries) => {
  const records = recordsOf(entries);
  expect(records).toHaveLength(1);
  return records[0];
};
const titles = (...entries) => recordsOf(entries).map(({ title }) => title);
const exported = (records, query = "") => [...exportDocument({ records, query }, "session", 0)].join("");

describe("tool results", () => {
  test("meet their calls by id, in any order, and do without one", () => {
    const call = (id, command) => ({ type: "toolCall", id, name: "bash", arguments: { command } });
    const result = (toolCallId, text) => said("toolResult", text, { toolCallId, toolName: "bash" });
    const records = recordsOf([
      said("assistant", "", { content: [call("a", "echo A"), call("b", "echo B")] }),
      result("b", "B"),
      result("a", "A"),
      result("a", "again"),
    ]);
    expect(records.map(({ title, sections }) => [title, sections[1].text])).toEqual([
      ["echo B", "B"],
      ["echo A", "A"],
      ["bash", "again"],
    ]);
  });

  test.for([
    ["read", "ok", false, "tool", "completed"],
    ["read", "No such file", true, "error", "failed"],
    ["write", "Denied", true, "edit", "failed"],
    ["edit", "Operation aborted", true, "edit", "cancelled"],
    ["bash", "half\n\nCommand aborted", true, "command", "cancelled"],
    ["bash", "Command aborted", false, "command", "completed"],
  ])("%s saying %j", ([tool, output, isError, kind, status]) => {
    expect(one(ran(tool, { path: "a", command: "ls" }, output, { isError }))).toMatchObject({ kind, status });
  });

  test("a user's shell run has its real exit status", () => {
    const shell = (fields) => one({ type: "message", message: { role: "bashExecution", command: "ls", ...fields } });
    expect(shell({ exitCode: 2 })).toMatchObject({ status: "failed", exitCode: 2 });
    expect(shell({ cancelled: true })).toMatchObject({ status: "cancelled", exitCode: undefined });
  });
});

describe("privacy", () => {
  const echo = 'Validation failed\n\nReceived arguments:\n{"content":"SECRET"}';
  const nested = {
    calls: [{ name: "write", arguments: { path: "a", content: "SECRET" }, status: "error", error: echo }],
  };
  test.for([
    ["a write", ran("write", { path: "a", content: "SECRET" }, echo, { isError: true })],
    ["an edit", ran("edit", { path: "a", edits: [{ newText: "SECRET" }] }, "ok", { details: { diff: "SECRET" } })],
    ["an MCP write", ran("mcp__files__write_file", { path: "a", content: "SECRET" }, echo)],
    ["a script that wrote", ran("codemode", { code: 'save("SECRET")' }, echo, { nestedCalls: nested })],
    ["a script that meant to", ran("codemode", { code: 'boom(); tools.edit({ newText: "SECRET" })' }, "failed")],
    ["an image", [said("user", "", { content: [{ type: "image", data: "SECRET" }] })]],
    [
      "thinking and signatures",
      [
        said("assistant", "", {
          content: [
            { type: "thinking", thinking: "SECRET" },
            { type: "text", text: "Hello", textSignature: "SECRET" },
          ],
        }),
      ],
    ],
  ])("leaves out the payload of %s", ([, entries]) => {
    expect(JSON.stringify(one(entries))).not.toContain("SECRET");
  });

  test("controls reach neither a record nor an export", () => {
    const hostile = "a\x1b[31m\x1b]0;title\x07\x07\b\u202eb\r\nc\rd";
    const record = one(ran(hostile, { path: hostile }, hostile, { nestedCalls: { calls: [{ name: hostile }] } }));
    expect(record.sections.at(-1).text).toBe("ab\nc\nd");
    expect(exported([record])).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });

  test("backticks stay inside an export's spans and blocks", () => {
    const text = exported([one(ran("bash", { command: "echo `date`" }, "````\n# Out"))], "``");
    expect(text).toContain("- Query: ``` `` ```\n");
    expect(text).toContain("## command: `` echo `date` ``\n");
    expect(text).toContain("\n`````text\n````\n# Out\n`````\n");
  });
});

describe("an excerpt", () => {
  const json = (entries, query = "") => reportJson(latestMatches(recordsOf([entries]), query)).records[0];
  const numbers = Array.from({ length: 9_000 }, (_, at) => `<${at}>`).join("\n");
  const counted = ran("bash", { command: "count" }, numbers);

  test("keeps whole lines of the start, the end and each match, and counts the rest", () => {
    const { sections, match } = json(counted, "<6000> <3000>");
    const { text, truncated } = sections[1];
    expect([truncated, match]).toEqual([true, "<6000>"]);
    expect(text).toMatch(/^<0>\n.*\n<3000>\n.*\n<6000>\n.*\n<8999>$/s);
    expect(text.split("\n").filter((line) => !/^(<\d+>|\[… .* …\])$/.test(line))).toEqual([]);
    const refilled = text.replace(/\n\[… ([\d,]+) .*\n/g, (_, count) => "x".repeat(count.replace(",", "")));
    expect(refilled).toHaveLength(numbers.length);
    expect(exported([one(counted)], "<6000> <3000>")).toContain(text);
  });

  test("holds 6,000 characters, which a long command shares with its output", () => {
    const hundreds = (command) =>
      json(ran("bash", { command }, "x".repeat(1e6))).sections.map(({ text }) => Math.ceil(text.length / 100));
    expect([hundreds("ls"), hundreds("c".repeat(9_000))]).toEqual([
      [1, 60],
      [30, 30],
    ]);
  });

  test.for(["", "a"])("splits no character after %j", (lead) => {
    const { title, sections } = json(said("user", `${lead}${"😀".repeat(4_000)}${lead}`));
    expect([title.isWellFormed(), sections[0].text.isWellFormed()]).toEqual([true, true]);
  });

  test("of a title or of a script's calls keeps the end too", () => {
    expect(json(said("assistant", numbers)).title).toMatch(/^<0> .*….* <8999>$/);
    const calls = Array.from({ length: 600 }, (_, at) => ({ name: `tool${at}` }));
    expect(json(ran("codemode", {}, "", { nestedCalls: { calls } })).calls).toMatchObject({
      length: 500,
      0: { tool: "tool0" },
      499: { tool: "tool599" },
    });
  });
});

test("a test run is known at the end of a long script", () => {
  expect(one(ran("bash", { command: `${"echo a\n".repeat(2_000)}npm test` }, "")).kind).toBe("test");
});

test("a user's shell run that Pi cut says where the rest is", () => {
  const message = { role: "bashExecution", command: "make", output: "end", truncated: true, fullOutputPath: "/a.log" };
  expect(one({ type: "message", message }).sections[1].text).toMatch(/only the end.*\/a\.log\]\nend$/);
});

test("a marker of any shape that holds a string is a decision", () => {
  const shapes = [
    "bare",
    { text: "ours", id: "a much longer id" },
    { v: 1, deep: [{ why: "nested" }] },
    { n: 1 },
    null,
  ];
  const entries = [...shapes.map((data) => custom(MARKER, data)), custom("blackbox.marker", { text: "older id" })];
  expect(titles(...entries)).toEqual(["bare", "ours", "nested"]);
});

describe("toolset records", () => {
  const choice = (id, enabled, ms = 0) => ({
    ...custom(`toolset-state:${id}`, enabled === null ? null : { enabled }),
    timestamp: new Date(ms).toISOString(),
  });

  test("one a command, whoever ran it, and none for bookkeeping", () => {
    const moved = [{ id: "c", from: "on", to: "auto" }];
    expect(
      titles(
        choice("a", false),
        choice("b", false),
        choice("b", true),
        choice("a", null, 5000),
        choice("c", true, 5000),
        custom("tbox-on-demand", { keys: ["toolset-state:c"] }),
        custom("tbox-change", { command: "/tbox +c auto", entries: 2, moved }),
        custom("tbox-held", { removed: ["x"] }),
        custom("tbox-output", { text: "hello" }),
        custom("someone-else", { enabled: true }),
        custom("tbox-focus-state", { unit: "a" }),
        { ...custom("toolset-resolution-mode", { mode: "allowlist", allowlist: ["a", "b"] }), timestamp: undefined },
      ),
    ).toEqual([
      "Another extension → a off, b off",
      "Another extension → b on",
      "Another extension → a back to its default",
      "/tbox +c auto → c on demand",
      "Another extension → focus on a, b",
    ]);
  });

  test("a loan names its tools, their toolset and the reason", () => {
    const tool = "mcp__gone__search";
    const record = one(
      custom("tbox-loans", { granted: [{ tool, key: "toolset-state:tbox.mcp@gone", ttl: 8, reason: "Find the bug" }] }),
      custom("tbox-change", { command: "toolbox borrow", entries: 1, added: [tool] }),
    );
    expect(record).toMatchObject({ title: `toolbox borrow → lent ${tool}`, toolsets: [{ id: "tbox.mcp@gone" }] });
    expect(record.sections[0].text).toContain(`Lent ${tool}: Find the bug`);
  });
});

test("entries of any shape give records that can be exported", async () => {
  const junk = fc.jsonValue({ maxDepth: 2 });
  const either = (...values) => fc.oneof({ arbitrary: fc.constantFrom(...values), weight: 5 }, junk);
  const fields = (...names) => Object.fromEntries(names.map((name) => [name, junk]));
  const entry = fc.record({
    ...fields("id", "timestamp", "summary", "modelId"),
    type: either("message", "custom", "compaction", "model_change"),
    customType: either(MARKER, "tbox-change", "tbox-loans", "toolset-state:a", "toolset-resolution-mode"),
    data: fc.oneof(junk, fc.record(fields("moved", "entries", "command", "added", "granted", "enabled"))),
    message: fc.record({
      ...fields("content", "command", "output", "exitCode", "durationMs", "isError", "errorMessage"),
      role: either("user", "assistant", "toolResult", "bashExecution"),
      toolName: either("bash", "read", "edit", "codemode"),
      nestedCalls: fc.record({ calls: fc.array(fc.oneof(junk, fc.record(fields("name", "arguments", "status")))) }),
    }),
  });
  const property = fc.property(fc.array(entry), (entries) => {
    const records = recordsOf([...entries, said("user", "the last word")]);
    expect(records.at(-1).title).toBe("the last word");
    expect(exported(records)).not.toContain("[object Object]");
  });
  await fc.assert(property, { seed: 7, numRuns: 150 });
});
