import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { isInRepository } from "../../src/features/git/repository.ts";
import { scratchRepository } from "./repository.ts";

/** A branch with one commit, and then a staged, an unstaged and a new file. */
function underReview() {
  const repository = scratchRepository();
  repository.commit("Start", { "a.txt": "one\ntwo\nthree\n", "src/b.txt": "bee\n" });
  repository.git("switch", "--create", "topic");
  repository.commit("Count on\n\nFour was missing.", { "a.txt": "one\ntwo\nthree\nfour\n" });
  repository.write({ "src/b.txt": "staged\n" });
  repository.git("add", "src");
  repository.write({ "a.txt": "one\nunstaged\nthree\nfour\n", "new/café.txt": "" });
  return repository;
}

const changed = (diff: string) => diff.match(/^[+-](?![+-]).*/gm);

describe("the commands", () => {
  test("status has the branch and each file, whatever colours are configured", async () => {
    const { ask, git } = underReview();
    git("config", "color.ui", "always");
    expect(await ask({ command: "status" })).toBe("## topic\n M a.txt\nM  src/b.txt\n?? new/café.txt\n");
    for (const command of ["diff", "log", "show"]) expect(await ask({ command })).not.toContain("\\u001b");
  });

  test.for([
    [{}, ["-two", "+unstaged"]],
    [{ staged: true }, ["-bee", "+staged"]],
    [{ revision: "HEAD" }, ["-two", "+unstaged", "-bee", "+staged"]],
    [{ revision: "HEAD", paths: "src" }, ["-bee", "+staged"]],
    [{ revision: "main...HEAD" }, ["+four"]],
    [{ revision: "", paths: [""], staged: false, count: 0, offset: null }, ["-two", "+unstaged"]],
  ])("diff with %j", async ([query, lines]) => {
    expect(changed(await underReview().ask({ command: "diff", ...query }))).toEqual(lines);
  });

  test("a summary leaves out the lines, and the files that were only touched", async () => {
    const { ask, commit, touch, write } = scratchRepository();
    commit("Start", { "a.txt": "a\n", "same.txt": "same\n" });
    write({ "a.txt": "b\nc\n" });
    touch("same.txt");
    expect(await ask({ command: "diff", summary: true })).toBe("2\t1\ta.txt\n");
    expect(await ask({ command: "diff" })).not.toContain("same");
    expect(await ask({ command: "show", summary: true })).not.toContain("+a");
  });

  test("log has a line for each commit: twenty, a count, or all of a range", async () => {
    const { ask, commit } = underReview();
    expect(await ask({ command: "log", count: 1 })).toMatch(/^\w+ 2026-03-02 Ada: \(HEAD -> topic\) Count on\n$/);
    expect(await ask({ command: "log", paths: ["src"], summary: true })).toMatch(/^.* Start\n\n1\t0\tsrc\/b.txt\n/);
    for (let step = 0; step < 21; step++) commit("Step");
    expect((await ask({ command: "log" })).match(/\n/g)).toHaveLength(20);
    expect((await ask({ command: "log", revision: "main..HEAD" })).match(/\n/g)).toHaveLength(22);
  });

  test("show has a commit, what a merge brought in, or a file as it was", async () => {
    const { ask, git, commit } = underReview();
    expect(await ask({ command: "show" })).toMatch(/Four was missing.*\+four/s);
    expect(await ask({ command: "show", revision: "main:a.txt" })).toBe("one\ntwo\nthree\n");
    commit("Add a picture", { "picture.png": "\0PNG" });
    expect(await ask({ command: "show", revision: "HEAD:picture.png" })).toContain("binary");
    git("switch", "main");
    git("merge", "--no-ff", "topic");
    expect(changed(await ask({ command: "show" }))).toContain("+four");
  });

  test("blame has a file, or some of its lines", async () => {
    const { ask } = underReview();
    const blame = (query: object) => ask({ command: "blame", paths: ["a.txt"], ...query });
    expect(await blame({ line: 2, count: 1 })).toMatch(/^0+ \(Not Committed Yet .* 2\) unstaged\n$/);
    expect(await blame({ revision: "HEAD", line: 4 })).toMatch(/^\w+ \(Ada 2026-03-02 4\) four\n$/);
    expect((await blame({})).match(/\n/g)).toHaveLength(4);
  });

  test("paths start from the working directory, and are taken literally", async () => {
    const { ask, folder, commit } = underReview();
    const inSource = await ask({ command: "diff", staged: true, paths: ["b.txt"] }, { cwd: join(folder, "src") });
    expect(changed(inSource)).toEqual(["-bee", "+staged"]);
    for (const path of ["*.txt", ":(exclude)src", ":/"])
      expect(await ask({ command: "diff", paths: [path] })).toMatch(/^No unstaged changes.*not globs/);
    commit("Odd names", { "--stat": "dashes\n", "[id].txt": "brackets\n", "i.txt": "other\n" });
    expect(changed(await ask({ command: "show", paths: ["--stat", "[id].txt"] }))).toEqual(["+dashes", "+brackets"]);
  });

  test("the index that a git hook is given is the one that is read", async () => {
    const { ask, folder, git } = underReview();
    git("read-tree", "--index-output=.git/other", "main");
    vi.stubEnv("GIT_INDEX_FILE", join(folder, ".git/other"));
    expect(changed(await ask({ command: "diff", staged: true }))).toEqual(["-four"]);
  });

  test("characters that hide or act are spelt out", async () => {
    const { ask, commit } = scratchRepository();
    commit("Start", { "a.txt": "\x1b[2Ja\u202eb\rc\td\r\n" });
    expect(await ask({ command: "show", revision: "HEAD:a.txt" })).toBe("\\u001b[2Ja\\u202eb\\u000dc\td\r\n");
  });
});

describe("long output", () => {
  const lines = Array.from({ length: 12_000 }, (_, at) => `line ${at} é\n`).join("");

  test.for([
    ["many lines", lines, lines],
    ["one line", "€".repeat(60_000), "€".repeat(60_000)],
    ["a line that grows when spelt out", "\x01".repeat(30_000), "\\u0001".repeat(30_000)],
  ])("comes whole in pages: %s", async ([, content, shown]) => {
    const { ask, commit } = scratchRepository();
    commit("Start", { "long.txt": content });
    const pages: string[] = [];
    for (let offset = 0; !Number.isNaN(offset); ) {
      const page = await ask({ command: "show", revision: "HEAD:long.txt", offset });
      expect(Buffer.byteLength(page)).toBeLessThan(50 * 1024);
      const [footer = "", next] = /\n\[There is more.* offset (\d+)\.\]$/.exec(page) ?? [];
      pages.push(page.slice(0, page.length - footer.length));
      offset = Number(next);
    }
    expect(pages.length).toBeGreaterThan(2);
    expect(pages.join(shown.includes("\n") ? "\n" : "")).toBe(shown);
  });

  test("is not read to its end", async () => {
    const { ask, write, folder } = scratchRepository();
    write({ "bin/git": '#!/bin/sh\ncase "$*" in *--max-count*) exec yes;; esac\n' });
    chmodSync(join(folder, "bin/git"), 0o755);
    vi.stubEnv("PATH", `${folder}/bin:${process.env.PATH}`);
    expect(await ask({ command: "log", offset: 10_000_000 })).toMatch(/^y\n.*offset 10050000\.\]$/s);
  });
});

describe("an error names the cause and the next step", () => {
  test.for([
    [{ command: "push" }, /one of: status, diff, log, show, blame/],
    [{ command: "diff", flags: ["-w"] }, /no parameter "flags".*Use: command, revision/],
    [{ command: "log", count: -1 }, /count must be from 1/],
    [{ command: "diff", revision: "mian" }, /no revision "mian".*log lists/],
    [{ command: "log", revision: "mian..HEAD" }, /no revision "mian..HEAD"/],
    [{ command: "show", revision: "mian:a.txt" }, /no revision "mian:a.txt"/],
    [{ command: "show", revision: "a".repeat(40) }, /no revision "a+"/],
    [{ command: "blame", revision: "mian", paths: ["a.txt"] }, /no revision "mian"/],
    [{ command: "diff", revision: "a.txt" }, /Files go in paths/],
    [{ command: "diff", paths: ["a\0"] }, /null character/],
    [{ command: "status", revision: "main" }, /use diff with summary/],
    [{ command: "log", staged: true }, /Use diff/],
    [{ command: "blame" }, /exactly one file/],
    [{ command: "blame", paths: ["gone.txt"] }, /no such path.*gone.txt.*working directory/s],
    [{ command: "blame", paths: ["a.txt"], line: 9 }, /only 4 lines/],
    [{ command: "diff", offset: 9_000 }, /ends before the offset 9000/],
  ])("%j", async ([query, message]) => {
    await expect(underReview().ask(query)).rejects.toThrow(message);
  });

  test("with no commit, no repository, an old git and no git", async () => {
    const { ask, folder, write } = scratchRepository();
    await expect(ask({ command: "log" })).rejects.toThrow("does not have any commits yet");
    rmSync(join(folder, ".git"), { recursive: true });
    await expect(ask({ command: "diff" })).rejects.toThrow(/not a git repository.*Read the files/s);
    vi.stubEnv("PATH", folder);
    await expect(ask({ command: "diff" })).rejects.toThrow(/git was not found.*install it/);
    write({ git: '#!/bin/sh\necho "unknown option: $4" >&2; exit 129\n' });
    chmodSync(join(folder, "git"), 0o755);
    await expect(ask({ command: "diff" })).rejects.toThrow("git 2.31 or later");
  });

  test("when git hangs until the time limit, or until the call is cancelled", async () => {
    const { ask, folder, git } = scratchRepository();
    // Git waits for ever to read a pipe that nobody writes to.
    execFileSync("mkfifo", [join(folder, ".git/pipe")]);
    git("config", "include.path", "pipe");
    await expect(ask({ command: "status" }, { seconds: 0.1 })).rejects.toThrow("stopped after 0.1 seconds");
    const controller = new AbortController();
    const asked = ask({ command: "status" }, { signal: controller.signal });
    controller.abort();
    await expect(asked).rejects.toThrow("cancelled");
  });
});

test("a repository is found from a folder inside it and from a linked worktree, and nowhere else", () => {
  const { folder, home, git } = underReview();
  git("worktree", "add", "../linked", "main");
  expect([join(folder, "src"), join(home, "linked"), home].map(isInRepository)).toEqual([true, true, false]);
});
