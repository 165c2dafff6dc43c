import { chmodSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { admit } from "../../src/features/command-tools/admission.ts";
import { listDefinitionFiles } from "../../src/features/command-tools/folders.ts";
import { createLoader } from "../../src/features/command-tools/loader.ts";
import { nameProblem } from "../../src/features/command-tools/names.ts";
import { parseDefinition } from "../../src/features/command-tools/parse-definition.ts";
import { findProgram } from "../../src/features/command-tools/program.ts";
import { starterOf } from "../../src/features/command-tools/starter.ts";
import { LIMITS } from "../../src/policy/limits.ts";
import { scratchFolder } from "../support/scratch.ts";

const BASE = 'usage = "u"\ncommand = "c"\n';
const DEFAULTS = { usage: "u", command: "c", args: [], input: "arg", deferLoading: true };

afterEach(() => vi.unstubAllEnvs());

describe("a definition", () => {
  test("has defaults, and takes every field", () => {
    expect(parseDefinition("t.toml", BASE).definition).toEqual(DEFAULTS);
    const all = `${BASE}args = [" a ", ""]\ninput = " STDIN "\ndescription = """\r\nd\r\ne\r\n"""\noutput = "o"
defer_loading = false\nyield_time_ms = 0`;
    expect(parseDefinition("t.toml", all).definition).toEqual({
      ...DEFAULTS,
      args: [" a ", ""],
      input: "stdin",
      description: "d\ne",
      output: "o",
      deferLoading: false,
      yieldTimeMs: 0,
    });
  });

  test.each([
    ['command = "c"', "t.toml:1: usage is missing."],
    ['usage = "u"', "t.toml:1: command is missing."],
    ['usage = "u"\ncommand = " "', "t.toml:2: command takes a program"],
    [`${BASE}\nyeild_time_ms = 5`, 't.toml:4: Unknown field "yeild_time_ms". Did you mean "yield_time_ms"?'],
    [`${BASE}desc = "d"`, 'Did you mean "description"?'],
    [`${BASE}  "Input" = "arg"`, 't.toml:3: Unknown field "Input". Did you mean "input"?'],
    [`${BASE}[env]\nA = 1`, 't.toml:3: Unknown field "env".'],
    [`${BASE}constructor = 1`, 't.toml:3: Unknown field "constructor".'],
    [`${BASE}output = """\ninput = 1\n"""\ninput = "file"`, 't.toml:6: input takes "arg" or "stdin".'],
    [`${BASE}args = "-n 5"`, "t.toml:3: args takes a list of strings"],
    [`${BASE}args = ["-n", 5]`, "t.toml:3: args takes a list of strings"],
    [`${BASE}defer_loading = "false"`, "t.toml:3: defer_loading takes true or false"],
    [`${BASE}yield_time_ms = -1`, "t.toml:3: yield_time_ms takes a whole number"],
    [`${BASE}yield_time_ms = 3_000_000_000`, "t.toml:3: yield_time_ms takes a whole number"],
    [`${BASE}input = stdin`, "t.toml:3: Invalid TOML at column 9"],
    [`${BASE}input =\u00a0"arg"`, "An invisible character is there"],
    [`${BASE}input = "arg\noutput = "x"`, "t.toml:3: Invalid TOML: a string is still open"],
    [`${BASE}input = “arg”`, "Replace the curly quotes"],
    [`\`\`\`toml\n${BASE}`, "Remove the backticks"],
    [`${BASE.replaceAll("\n", "\r")}input = 1`, "t.toml:3: input takes"],
    [`${BASE}usage = "again"`, "t.toml:3: Invalid TOML"],
  ])("%j is refused with its line", (text, error) => {
    expect(parseDefinition("t.toml", text).error).toContain(error);
  });

  test("the starter is valid, also with every field uncommented, and so are the examples", () => {
    expect(parseDefinition("t.toml", starterOf("t")).definition.command).toBe("./t.mjs");
    const uncommented = starterOf("t").replace(/^# (\w+ = )/gm, "$1");
    expect(parseDefinition("t.toml", uncommented).definition.yieldTimeMs).toBe(10_000);
    const examples = readdirSync("docs/examples").filter((file) => file.endsWith(".toml"));
    const usages = examples.map((file) => parseDefinition(file, readFileSync(`docs/examples/${file}`, "utf8")));
    expect(usages.map(({ definition }) => /tools\.(\w+)/.exec(definition.usage)[1])).toEqual([
      "file_history",
      "json_shape",
      "npm_script",
    ]);
  });
});

describe("a folder", () => {
  const load = (folder) => {
    const { files, problems } = listDefinitionFiles({ global: folder, project: join(folder, "absent") });
    return { loaded: Object.fromEntries(createLoader()(files).map((file) => [file.name, file])), problems };
  };

  test("is read as users save it, and a bad file affects no other", () => {
    const folder = scratchFolder();
    const files = {
      "bom.toml": `\ufeff${BASE.replaceAll("\n", "\r\n")}`,
      "upper.TOML": BASE,
      "._bom.toml": "\0",
      "notes.md": "",
      "wide.toml": Buffer.from(`\ufeff${BASE}`, "utf16le"),
      "huge.toml": "#".repeat(LIMITS.definitionBytes + 1),
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    mkdirSync(join(folder, "folder.toml"));
    symlinkSync("nowhere", join(folder, "link.toml"));

    const { loaded, problems } = load(folder);
    expect(problems).toEqual([]);
    expect(Object.values(loaded).map(({ name, definition, error }) => [name, definition ?? error])).toEqual([
      ["bom", DEFAULTS],
      ["folder", expect.stringContaining("not a regular file")],
      ["huge", expect.stringContaining("over the limit of 1 MiB")],
      ["link", expect.stringContaining("links to a missing file")],
      ["upper", DEFAULTS],
      ["wide", expect.stringContaining("Save it as UTF-8")],
    ]);
  });

  test("over the limit is refused whole", () => {
    const folder = scratchFolder();
    for (let index = 0; index <= LIMITS.definitions; index++) writeFileSync(join(folder, `t${index}.toml`), "");
    expect(load(folder)).toEqual({ loaded: {}, problems: [expect.stringContaining("over the limit of 500")] });
  });
});

describe("a name", () => {
  test.each(["a", "_x", "$", "Port_info2", "constructor"])("%s is usable", (name) => {
    expect(nameProblem(name)).toBeUndefined();
  });

  test.each([
    ["my-tool", "as in my_tool"],
    ["7zip", "as in _7zip"],
    ["x".repeat(65), "at most 64"],
    ["wait", "reserved"],
    ["__proto__", "reserved"],
    ["mcp__a__b", "MCP servers"],
  ])("%s is not", (name, problem) => {
    expect(nameProblem(name)).toContain(problem);
  });

  test("goes to the project's file, unless that is untrusted", () => {
    const file = (scope, name) => ({ scope, name, path: `${scope}/${name}`, error: "invalid" });
    const files = [file("project", "a"), ...["a", "b$", "b_", "read", "kept"].map((name) => file("global", name))];
    const barriers = (distrust) =>
      admit(files, { distrust, otherTools: new Map([["read", "Pi"]]), isExcluded: (tool) => tool === "kept" }).map(
        ({ barrier }) => barrier?.kind,
      );
    expect(barriers()).toEqual([undefined, "shadowed", undefined, "skipped", "skipped", "excluded"]);
    expect(barriers("no").slice(0, 2)).toEqual(["untrusted", undefined]);
  });
});

test("a command is found on PATH, then beside its definition, and never through a relative PATH entry", () => {
  const [bin, home, project, links] = [scratchFolder(), scratchFolder(), scratchFolder(), scratchFolder()];
  const programs = [join(bin, "both"), join(home, "both"), join(home, "near"), join(project, "planted")];
  for (const path of programs) writeFileSync(path, "", { mode: 0o755 });
  const path = join(home, "t.toml");
  for (const name of ["t.toml", "script.cjs"]) writeFileSync(join(home, name), "");
  symlinkSync(path, join(links, "t.toml"));
  vi.stubEnv("PATH", [relative(process.cwd(), project), bin].join(delimiter));
  vi.stubEnv("PI_CODING_AGENT_DIR", home);
  vi.stubEnv("HOME", bin);

  expect(findProgram("both", path).file).toBe(join(bin, "both"));
  expect(findProgram("~/both", path).file).toBe(join(bin, "both"));
  expect(findProgram("./both", path).file).toBe(join(home, "both"));
  expect(findProgram("near", join(links, "t.toml")).file).toBe(join(home, "near"));
  expect(findProgram("script.cjs", path)).toEqual({ file: process.execPath, args: [join(home, "script.cjs")] });
  expect(() => findProgram("planted", path)).toThrow("not found on PATH or beside the file");
  expect(() => findProgram("both --flag", path)).toThrow("put its arguments in args");
  chmodSync(join(home, "near"), 0o644);
  expect(() => findProgram("near", path)).toThrow("chmod +x");
});
