import { describe, expect, test } from "vitest";
import { repositoryIn } from "../git/repository.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { charsPerTokenIn, claimedGrowth, keepsPrefix, setupChars } from "../support/prefix.ts";
import { resultOf } from "../support/toolbox.ts";

const GIT = "tbox_git";
const REVIEW = ["--tbox-profile", "review"];
const git = (args) => ({ tool: GIT, args });
const hasGit = async (pi) => (await pi.prompt())[0].tools.includes(GIT);

async function open(options = {}) {
  const sandbox = await createSandbox(options);
  const repository = repositoryIn(sandbox.projectDir, sandbox.home);
  repository.commit("Start", { "a.txt": "one\n", "b.txt": "same\n" });
  repository.write({ "a.txt": "two\n" });
  return { sandbox, repository };
}

test("a review reads git, is told of its mistakes, and writes nothing", async () => {
  const { sandbox, repository } = await open({ model: { api: "anthropic-messages" } });
  repository.touch("b.txt");
  const before = repository.fingerprint();
  sandbox.model.reply([
    git({ command: "status" }),
    git({ command: "diff", revision: "HEAD", paths: "a.txt", count: null }),
    git({ command: "log", count: "1" }),
    git({ command: "show", revision: "mian" }),
    git({ command: "diff --output=a.txt" }),
    git({ command: "diff", paths: [{}] }),
  ]);
  const { requests } = await sandbox.print([...REVIEW, "Review my changes"]);
  expect(requests[0].tools.toSorted()).toEqual(["find", "grep", "ls", "read", GIT]);
  expect(requests[1].toolResults).toMatchObject([
    { isError: false, text: "## main\n M a.txt\n" },
    { isError: false, text: expect.stringContaining("-one\n+two\n") },
    { isError: false, text: expect.stringContaining("(HEAD -> main) Start") },
    { isError: true, text: expect.stringContaining('no revision "mian"') },
    { isError: true, text: expect.stringContaining("command must be one of") },
    { isError: true, text: expect.stringContaining("paths") },
  ]);
  expect(repository.fingerprint()).toEqual(before);
});

test("no request changes outside a read-only profile or a repository", async () => {
  const sandbox = await createSandbox();
  const pi = await sandbox.rpc(REVIEW);
  expect((await pi.prompt())[0].raw).not.toContain(GIT);
  repositoryIn(sandbox.projectDir);
  expect(await hasGit(pi)).toBe(true);

  const [ours, bare] = [await sandbox.print("hi"), await sandbox.print("hi", { bare: true })];
  expect(ours.requests[0].raw).toBe(bare.requests[0].raw);
});

test("the tool follows the profile through switches, undo, /tree, a fork, a reload and a resume", async () => {
  const { sandbox } = await open();
  const pi = await sandbox.rpc();
  expect(await hasGit(pi)).toBe(false);
  const outside = await pi.leafId();
  expect((await pi.command("/tbox profile review")).text).toContain(GIT);
  const entered = await pi.leafId();
  expect(await hasGit(pi)).toBe(true);
  const inside = await pi.leafId();

  await pi.command("/tbox profile off");
  sandbox.model.reply(git({ command: "status" }));
  const [left, refused] = await pi.prompt();
  expect(left.raw).not.toContain(GIT);
  expect(resultOf(refused)).toContain("not found");
  await pi.command("/tbox undo");
  expect(await hasGit(pi)).toBe(true);

  for (const leaf of [entered, outside, inside]) {
    await pi.tree(leaf);
    expect(await hasGit(pi)).toBe(leaf !== outside);
  }
  for (const move of [() => pi.fork(), () => pi.reload()]) {
    await move();
    expect(await hasGit(pi)).toBe(true);
    expect(keepsPrefix(...sandbox.model.requests.slice(-2))).toBe(true);
  }
  await sandbox.print(["--session", await pi.sessionFile(), "hi"]);
  expect(keepsPrefix(...sandbox.model.requests.slice(-2))).toBe(true);
  await pi.newSession();
  expect(await hasGit(pi)).toBe(false);
  expect(pi.errors()).toEqual([]);
});

describe("the price of a switch", () => {
  const compat = { supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true };

  test.for([{ api: "openai-completions" }, { api: "anthropic-messages", compat }])("is true on $api", async (model) => {
    const pi = await (await open({ model })).sandbox.rpc();
    let [last] = await pi.prompt();
    for (const profile of ["review", "off", "review"]) {
      const { text } = await pi.command(`/tbox profile ${profile}`);
      const rate = await charsPerTokenIn(pi);
      const [next] = await pi.prompt();
      expect(next.tools.includes(GIT)).toBe(profile === "review");
      // The declaration is many times as long as this margin.
      expect(Math.abs(claimedGrowth(text, rate) - (setupChars(next) - setupChars(last))), text).toBeLessThan(60);
      last = next;
    }
  });
});

test("a profile or another extension can keep the tool away", async () => {
  const profiles = {
    named: { readOnly: true, tools: { [GIT]: "off" } },
    blind: { readOnly: true, tools: { read: "off" } },
  };
  const { sandbox } = await open({ settings: { tbox: { profiles } } });
  const pi = await sandbox.rpc();
  for (const profile of ["named", "blind", "review"]) {
    await pi.command(`/tbox profile ${profile}`);
    expect(await hasGit(pi), profile).toBe(profile === "review");
  }
  await pi.setActiveTools(["read"]);
  expect(await hasGit(pi)).toBe(false);

  sandbox.addExtension("namesake", toolsExtension([{ name: GIT, annotations: { readOnlyHint: true } }]));
  await pi.reload();
  sandbox.model.reply(git({}));
  expect(resultOf((await pi.prompt())[1])).toBe(`${GIT} ran`);
});

test("so can Pi's --tools, and the reply then does not offer it", async () => {
  const pi = await (await open()).sandbox.rpc(["--tools", "read,bash"]);
  expect((await pi.command("/tbox profile review")).text).not.toContain(GIT);
  expect((await pi.prompt())[0].tools).toEqual(["read"]);
});
