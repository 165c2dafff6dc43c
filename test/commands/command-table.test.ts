import { describe, expect, test } from "vitest";
import { freeText, JSON_FLAG, oneOf } from "../../src/commands/command.ts";
import { completeArguments } from "../../src/commands/complete.ts";
import { parseCommand } from "../../src/commands/parse.ts";
import { LIMITS } from "../../src/policy/limits.ts";

const SWITCH = oneOf("on", "off");
const NAME = {
  label: "<name>",
  takes: "many",
  read: (word) => word,
  suggest: () => [{ value: "alpha" }, { value: "two words" }],
};
const NOTE = { ...freeText("<note>"), isProse: true };
const rows = [
  { syntax: ["list"], flags: [JSON_FLAG], summary: "list" },
  { syntax: ["tool", NAME, SWITCH], summary: "tool" },
  { syntax: ["mark", NOTE], summary: "mark" },
];
const table = { name: "demo", commands: rows };
const values = (typed) => [...parseCommand(table, typed).values.values()];
const completions = (typed) => completeArguments(table, typed).map(({ value }) => value);

describe("parsing", () => {
  test("takes words in any case and spacing, and quoted ones whole", () => {
    expect(values('  TOOL  a "b c"   Off ')).toEqual([["a", "b c"], ["off"]]);
    expect(parseCommand(table, "--JSON list").flags).toEqual(new Set(["json"]));
  });

  test("takes free text as typed", () => {
    expect(values(`mark don't  "quote" --force`)).toEqual([[`don't  "quote" --force`]]);
  });

  test("--help only shows help, for the rows that fit", () => {
    expect(parseCommand(table, "tool a off --help")).toMatchObject({ kind: "help", commands: [rows[1]] });
    expect(parseCommand(table, "help list")).toMatchObject({ kind: "help", commands: [rows[0]] });
    expect(parseCommand(table, "-h")).toMatchObject({ kind: "help", commands: rows });
  });

  test("a table with brief rows shows only those, until help all asks for the rest", () => {
    const long = { name: "demo", commands: [{ ...rows[0], brief: "few words" }, ...rows.slice(1)] };
    for (const typed of ["help", "--help"])
      expect(parseCommand(long, typed)).toMatchObject({ commands: [long.commands[0]], isBrief: true });
    expect(parseCommand(long, "help ALL")).toMatchObject({ commands: long.commands });
    expect(completeArguments(long, "help a")).toMatchObject([{ value: "help all", description: "Show every command" }]);
    expect(() => parseCommand(long, "lsit")).toThrow("/demo help all lists every command");
  });

  test.for([
    ["list now", 'Unexpected "now". Usage: /demo list [--json]'],
    ["list --json=1", 'Unknown flag "--json=1"'],
    ["list -x", 'Unknown flag "-x"'],
    ["tool a", "Something is missing. Usage: /demo tool <name>… on|off"],
    ["tool a off b", 'Unexpected "b"'],
    ["lsit", "Did you mean /demo list?"],
    ["help nothing", 'There is no command "nothing"'],
  ])("refuses %s", ([typed, message]) => expect(() => parseCommand(table, typed)).toThrow(message));

  test("refuses a command past the limit", () => {
    expect(() => parseCommand(table, "x".repeat(LIMITS.commandChars + 1))).toThrow("over the limit");
  });
});

test("completion offers what may come next, and nothing for a finished word", () => {
  expect(completions("")).toEqual(["help", "list", "tool", "mark"]);
  expect(completions("list --j")).toEqual(["list --json"]);
  expect(completions("tool alpha ")).toEqual(["tool alpha on", "tool alpha off", 'tool alpha "two words"']);
  expect(completions("help L")).toEqual(["help list"]);
  expect(completions("list")).toEqual([]);
});

test("a finished word in any case or spelling is left to Enter, and Tab still offers more", () => {
  const suggest = (typed) => [{ value: "+webcam" }, { value: "+portal.web", meant: typed === "+web" }, { value: "+w" }];
  const sets = { name: "demo", commands: [{ syntax: [{ ...NAME, suggest }, SWITCH] }] };
  const offered = (typed, asked) => completeArguments(sets, typed, asked).map(({ label }) => label);
  for (const typed of ["+web", "+w", "+w OFF"]) expect(offered(typed, false)).toEqual([]);
  expect(offered("+web", true)).toEqual(["+portal.web", "+webcam"]);
  expect(offered("+w", true)).toEqual(["+w", "+webcam"]);
  expect(offered("+w off", true)).toEqual([]);
  expect(offered("+w --h", true)).toEqual(["--help"]);
});

test("a server's name completes as it was configured, with a dash", () => {
  const servers = { name: "demo", commands: [{ syntax: [{ ...NAME, suggest: () => [{ value: "+git_hub" }] }] }] };
  expect(completeArguments(servers, "+git-").map(({ value }) => value)).toEqual(["+git_hub"]);
});
