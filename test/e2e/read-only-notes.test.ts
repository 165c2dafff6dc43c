import { expect, test } from "vitest";
import { createSandbox, fixtureServer } from "../support/harness.ts";

test("review names the setting for a server with no marks, and says when an exception ends read-only", async () => {
  const github = fixtureServer("github", ["get_issue", "list_commits", "create_issue"]);
  const sandbox = await createSandbox({ mcp: { github } });
  const pi = await sandbox.rpc();
  await pi.waitForTool("mcp__github__get_issue");

  const { text } = await pi.command("/tbox profile review");
  expect(text).toContain("All of github is off: it marks none of its 3 tools as read-only.");
  expect(text).not.toContain("no longer read-only");
  expect((await pi.command("/tbox why +github")).text).toContain("mcp__github__get_*");
  expect((await pi.command("/tbox why bash")).text).toContain("reads diffs and logs with tbox_git");

  expect((await pi.command("/tbox tool bash on")).text).toContain(
    "The profile review is no longer read-only: the model may write with bash. /tbox tool bash off ends that.",
  );
  await pi.waitForStatus("profile:review (modified) · not read-only");
  expect((await pi.command("/tbox tool bash off")).text).toContain("The profile review is read-only again.");
  await pi.waitForStatus(/^● profile:review · \d+ masked$/);

  const tbox = JSON.parse(/put "tbox": (\S+) in/.exec(text)[1]);
  sandbox.write("../agent/settings.json", { ...sandbox.readJson("../agent/settings.json"), tbox });
  await pi.reload();
  await pi.waitForTool("mcp__github__get_issue");
  const [{ tools }] = await pi.prompt();
  expect(tools.filter((name) => name.startsWith("mcp__"))).toEqual([
    "mcp__github__get_issue",
    "mcp__github__list_commits",
  ]);
  expect((await pi.command("/tbox profile review")).text).not.toContain("All of github");
});
