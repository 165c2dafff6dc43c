import { execFileSync } from "node:child_process";
import { globSync, mkdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { answer } from "../../src/features/git/answer.ts";
import { queryIn } from "../../src/features/git/query.ts";
import { scratchFolder } from "../support/scratch.ts";

const DATE = "2026-03-02T10:00:00Z";
const IDENTITY = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com"];

/** A new repository in a folder. Its `git` is plain git, with only the settings of the repository and of `home`. */
export function repositoryIn(folder: string, home = folder) {
  const env = { PATH: process.env.PATH, HOME: home, GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE };
  const git = (...args: string[]): string =>
    execFileSync("git", [...IDENTITY, ...args], { cwd: folder, env, stdio: "pipe", maxBuffer: Infinity }).toString();
  const write = (files: Record<string, string | Buffer>): void => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
  };
  mkdirSync(folder, { recursive: true });
  git("init", "--initial-branch=main");
  return {
    folder,
    home,
    git,
    write,
    commit(message: string, files: Record<string, string | Buffer> = {}): void {
      write(files);
      git("add", "--all");
      git("commit", "--allow-empty", "--message", message);
    },
    /** Makes git read a file again to see whether it has changed. */
    touch: (path: string): void => utimesSync(join(folder, path), 1_000, 1_000),
    /** Differs once anything in the folder has been written, also a file that is gone again. */
    fingerprint: (): string[] =>
      globSync(["**", ".git", ".git/**"], { cwd: folder }).map((path) => {
        const { ino, mtimeNs } = statSync(join(folder, path), { bigint: true });
        return `${path} ${ino} ${mtimeNs}`;
      }),
  };
}

/** A repository that lasts for the running test, which has a home of its own meanwhile. */
export function scratchRepository() {
  const home = scratchFolder();
  vi.stubEnv("HOME", home);
  vi.stubEnv("XDG_CONFIG_HOME", undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const repository = repositoryIn(join(home, "project"), home);
  const ask = async (query: object, place = {}): Promise<string> =>
    answer(queryIn(query), { cwd: repository.folder, ...place });
  return { ...repository, ask };
}
