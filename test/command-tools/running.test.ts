import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { commandTool } from "../../src/features/command-tools/command-tool.ts";
import { Jobs } from "../../src/features/command-tools/jobs.ts";
import { parseDefinition } from "../../src/features/command-tools/parse-definition.ts";
import { waitTool } from "../../src/features/command-tools/wait-tool.ts";
import { scratchFolder } from "../support/scratch.ts";
import { definition, isAlive, pidsIn, untilEnded } from "./support.ts";

function setUp() {
  const cwd = scratchFolder();
  const jobs = new Jobs();
  onTestFinished(() => jobs.stopAll("by the test"));
  const caller = (tool) => async (input, signal) =>
    (await tool.execute("id", tool.prepareArguments(input), signal, undefined, { cwd })).structuredContent;
  const define = (text) => {
    const path = join(cwd, "t.toml");
    return caller(commandTool({ name: "t", tool: "t", path, ...parseDefinition(path, text) }, jobs, "wait"));
  };
  return { cwd, jobs, define, wait: caller(waitTool("wait", jobs)), file: join(cwd, "file") };
}

test("the input stays one argument, or goes to stdin", async () => {
  const { define } = setUp();
  const argv = define(definition("argv"));
  const text = `two words; $HOME "quoted" * \n é`;
  expect(JSON.parse(await argv(text))).toEqual([text]);
  expect(await Promise.all(["", undefined, 80, { input: "x" }].map((input) => argv(input)))).toEqual([
    '[""]',
    "[]",
    '["80"]',
    '["x"]',
  ]);
  await expect(argv({ path: "x" })).rejects.toThrow("takes one string");
  await expect(argv("a\0b")).rejects.toThrow("NUL");
  await expect(argv("x".repeat(3_000_000))).rejects.toThrow('needs input = "stdin"');
  expect(JSON.parse(await define(definition("stdin", 'input = "stdin"'))(text))).toEqual({ args: [], stdin: text });
  expect(await define(definition("argv", 'input = "stdin"'))("unread".repeat(500_000))).toBe("[]");
});

test("the result is stdout, else stderr, else a note; a failure or too much is an error", async () => {
  const { define, cwd } = setUp();
  const print = (what) => define(definition("print"))(JSON.stringify(what));
  expect(await print({ out: " a\n", err: "b" })).toBe("a");
  expect(await print({ out: " \n", err: " b\n" })).toBe("b");
  expect(await print({})).toBe("(no output)");
  expect(await print({ out: "é", times: 25 * 1024 })).toBe("é".repeat(25 * 1024));
  await expect(print({ out: "x", times: 50 * 1024 + 1 })).rejects.toThrow("printed more than 50 KiB");
  await expect(print({ out: "a", err: "\x1b[31mb", code: 3 })).rejects.toThrow(/^t exited with code 3\.\nb\na$/);
  await expect(print({ err: "x", times: 9_000, code: 1 })).rejects.toThrow(/\nx{1000}\n\[… 5,000 .*\nx{3000}$/);
  await expect(define(definition("flood"))()).rejects.toThrow("more than 50 KiB and was stopped");
  writeFileSync(join(cwd, "broken"), "#!/no/such/interpreter\n", { mode: 0o755 });
  await expect(define('usage = "u"\ncommand = "./broken"')()).rejects.toThrow("could not start");
});

test("a slow command yields a job, which wait times out on, awaits and stops", async () => {
  const { define, wait, file } = setUp();
  const gate = define(definition("gate", "yield_time_ms = 0"));
  const script = new AbortController();
  const { job } = await gate(file, script.signal);
  const cancelled = wait({ job }, script.signal);
  script.abort();
  expect(await cancelled).toEqual({ job });
  expect(await wait({ job, timeout_ms: 0 })).toEqual({ job });

  const other = await gate(`${file}-never`);
  expect(await wait({ ...other, stop: true })).toContain("was stopped on request");
  await expect(wait(other)).rejects.toThrow("was stopped on request");
  await expect(wait({ job: "nope" })).rejects.toThrow(`Running: ${job}`);

  writeFileSync(file, "");
  expect(await wait({ job })).toBe("waiting\nopened");
  expect(await wait({ job, stop: true })).toBe("waiting\nopened");
  expect(await define(definition("argv", "yield_time_ms = 600_000"))("quick")).toBe('["quick"]');
});

test("a cancelled call ends its descendants, those that ignore SIGTERM or left its group too", async () => {
  const { define, file } = setUp();
  const script = new AbortController();
  const call = define(definition("family"))(file, script.signal);
  const pids = await pidsIn(file, 3);
  script.abort();
  await expect(call).rejects.toThrow("its call was cancelled");
  await untilEnded(pids);
});

test("a child left in the background does not hold up the result, and lives until everything is stopped", async () => {
  const { define, jobs, file } = setUp();
  const listeners = process.listenerCount("SIGINT");
  expect(await define(definition("background"))(file)).toBe("started");
  const pids = await pidsIn(file, 1);
  expect(pids.map(isAlive)).toEqual([true]);
  await jobs.stopAll("now");
  await untilEnded(pids);
  expect(process.listenerCount("SIGINT")).toBe(listeners);
});
