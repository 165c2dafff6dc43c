import { appendFileSync, chmodSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { repositoryIn, scratchRepository } from "./repository.ts";

const QUERIES = [
  { command: "status" },
  { command: "diff" },
  { command: "diff", revision: "HEAD", summary: true },
  { command: "log", summary: true },
  { command: "show" },
  { command: "blame", paths: ["a.txt"] },
];

/** A repository with a changed and a touched file, and a `program` that leaves a mark when it runs. */
function watched() {
  const repository = scratchRepository();
  const program = join(repository.home, "program");
  const mark = join(repository.home, "mark");
  writeFileSync(program, `#!/bin/sh\ntouch ${mark}\n`);
  chmodSync(program, 0o755);
  repository.commit("Start", { "a.txt": "one\n", "b.txt": "same\n" });
  repository.commit("Go on", { "a.txt": "two\n" });
  repository.write({ "a.txt": "six\n" });
  repository.touch("b.txt");

  /** No query leaves the mark or writes a file. Plain git then does leave it, so the setting was a live one. */
  const expectRestrained = async (...plain: string[]): Promise<void> => {
    const before = repository.fingerprint();
    for (const query of QUERIES) await repository.ask(query);
    expect(existsSync(mark)).toBe(false);
    expect(repository.fingerprint()).toEqual(before);
    expectMarkOf(() => repository.git(...plain));
  };
  const expectMarkOf = (run: () => unknown): void => {
    try {
      run();
    } catch {
      // The program does not do the job that git starts it for.
    }
    expect(existsSync(mark)).toBe(true);
  };
  return { ...repository, program, mark, expectRestrained, expectMarkOf };
}

test.for([
  ["diff.external", "", "diff"],
  ["diff.own.command", "diff=own", "diff"],
  ["diff.own.textconv", "diff=own", "show"],
  ["core.fsmonitor", "", "status"],
  ["filter.own.clean", "filter=own", "status"],
  ["filter.own.process", "filter=own", "status"],
  ["filter.Odd=na.mé.clean", "filter=Odd=na.mé", "status"],
])("the program of %s does not run", async ([key, attribute, plain]) => {
  const { git, write, program, expectRestrained } = watched();
  write({ ".git/info/attributes": `* ${attribute}\n` });
  git("config", key, program);
  await expectRestrained(plain);
});

test("nor does a required filter of the user's, whichever file GIT_CONFIG names", async () => {
  const { git, write, program, expectRestrained } = watched();
  write({ ".gitattributes": "* filter=own\n" });
  git("config", "--global", "filter.own.clean", program);
  git("config", "--global", "filter.own.required", "true");
  vi.stubEnv("GIT_CONFIG", "/dev/null");
  await expectRestrained("status");
});

test.for([
  ["a name that is not UTF-8", '[filter "\xff"]\nclean = cat\n', /not UTF-8/],
  ["thousands of filters", '[filter "own"]\nclean = cat\n'.repeat(4_000), /too many filters/],
])("git is not run where a filter cannot be switched off: %s", async ([, settings, message]) => {
  const { ask, folder } = watched();
  appendFileSync(join(folder, ".git/config"), settings, "latin1");
  await expect(ask({ command: "status" })).rejects.toThrow(message);
});

test.for([
  ["log.showSignature", "true"],
  ["format.pretty", "%G? %s"],
])("no signature is verified for %s", async ([key, value]) => {
  const { git, write, program, expectRestrained } = watched();
  const signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----";
  write({ ".git/signed": git("cat-file", "commit", "HEAD").replace("\n\n", `\n${signature}\n\n`) });
  git("update-ref", "HEAD", git("hash-object", "-t", "commit", "-w", ".git/signed").trim());
  git("config", "gpg.program", program);
  git("config", key, value);
  await expectRestrained("log");
});

test.for(["filter.own.clean", "diff.external"])("a submodule's %s does not run, and its move shows", async (key) => {
  const { ask, git, folder, home, write, program, expectRestrained } = watched();
  const inner = repositoryIn(join(folder, "inner"), home);
  inner.commit("Start", { "c.txt": "one\n", ".gitattributes": "* filter=own\n" });
  write({ ".gitmodules": '[submodule "inner"]\npath = inner\nurl = ./inner\nignore = none\n' });
  git("add", "inner", ".gitmodules");
  git("commit", "--message", "Add a submodule");
  inner.commit("Go on", { "c.txt": "two\n" });
  inner.touch("c.txt");
  inner.git("config", key, program);
  git("config", "diff.submodule", "diff");
  expect(await ask({ command: "diff" })).toContain("+Subproject commit");
  await expectRestrained("diff");
});

test("a partial clone fetches nothing", async () => {
  const { ask, git, folder, program, mark, expectMarkOf } = watched();
  const blob = git("rev-parse", "HEAD~:a.txt").trim();
  rmSync(join(folder, ".git/objects", blob.slice(0, 2), blob.slice(2)));
  git("remote", "add", "origin", folder);
  git("config", "remote.origin.promisor", "true");
  git("config", "remote.origin.uploadpack", program);
  await expect(ask({ command: "show" })).rejects.toThrow("partial clone");
  expect(existsSync(mark)).toBe(false);
  expectMarkOf(() => git("show"));
});

test.for(["status", "diff"])("the index is not refreshed, as plain %s does", async (plain) => {
  const { git, program, expectRestrained, write, folder } = watched();
  write({ ".git/hooks/post-index-change": `#!/bin/sh\n${program}\n` });
  chmodSync(join(folder, ".git/hooks/post-index-change"), 0o755);
  git("config", "diff.autoRefreshIndex", "true");
  await expectRestrained(plain);
});

test("no trace is written", async () => {
  const { ask, git, home } = watched();
  const traces = () => readdirSync(home).filter((name) => name.endsWith(".trace"));
  const settings = ["normal", "event", "perf"].map((kind) => `${kind}Target = ${home}/${kind}.trace\n`);
  writeFileSync(join(home, ".gitconfig"), `[trace2]\n${settings.join("")}`);
  vi.stubEnv("GIT_TRACE", join(home, "variable.trace"));
  await ask({ command: "status" });
  expect(traces()).toEqual([]);
  git("status");
  expect(traces()).toHaveLength(3);
});

test("no word of the model's is read as a flag, and no file outside the repository is compared", async () => {
  const { ask, mark } = watched();
  await expect(ask({ command: "diff", revision: `--output=${mark}` })).rejects.toThrow("is a flag");
  await ask({ command: "diff", paths: [`--output=${mark}`] });
  expect(existsSync(mark)).toBe(false);
  await expect(ask({ command: "diff", paths: ["a.txt", "../program"] })).rejects.toThrow("outside repository");
});
