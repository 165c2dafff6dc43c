import { expect, test } from "vitest";
import { CONCEALED_ENTRY } from "../../src/policy/concealed.ts";
import { chose, ruled } from "../../stories/sample-snapshot.ts";
import { sampleMonth } from "../../stories/spend/sample-spend.ts";
import { FORTY_SKILLS } from "../support/fixtures/skills.ts";
import { answersIn, partIn, reportOf, sum } from "./support.ts";

const MONTH = sampleMonth(10);
const commandsOf = ({ whatIf }) => whatIf.map(({ command }) => command);
const find = ({ whatIf }, start) => whatIf.find(({ command }) => command.startsWith(start));

/** With its first call made one of another tool. */
function calling(lines, name, args = {}) {
  const copy = structuredClone(lines);
  const [call] = answersIn(copy).flatMap(({ message }) => message.content.filter(({ type }) => type === "toolCall"));
  Object.assign(call, { name, arguments: args });
  copy.find(({ message }) => message?.toolCallId === call.id).message.toolName = name;
  return copy;
}

test("each step has its saving, its share and its price, and the best comes first", async () => {
  const report = await reportOf(MONTH);
  expect(commandsOf(report)).toEqual(["fold on", "tool mcp__github__* off", "profile lean --default", "cap 150k"]);
  for (const { saving, share } of report.whatIf) expect(share).toBeCloseTo(saving / report.total.cost, 9);
  expect(find(report, "fold").resultsHidden).toBeGreaterThan(50);
  expect(find(report, "cap")).toMatchObject({
    model: "anthropic/claude-opus-4-6",
    needs: "Select anthropic/claude-opus-4-6 with /model first",
    compactionsAdded: expect.any(Number),
  });
  const declarations = sum(report.parts.filter(({ id }) => id.startsWith("tool:mcp__github")));
  // Each lost cache billed them again, which is under a part of its own.
  const { saving } = find(report, "tool");
  expect(saving).toBeGreaterThan(declarations);
  expect(saving).toBeLessThan(declarations + report.parts.find(({ id }) => id === "lost").cost);
  expect(find(report, "profile").saving).toBeLessThan(saving);
});

test("short sessions with Pi's own tools have nothing to save", async () => {
  expect((await reportOf(sampleMonth(8, { requests: 6, idleTools: {} }))).whatIf).toEqual([]);
});

test("a tool that was called once is not switched off, and costs a lookup on demand", async () => {
  const before = await reportOf(MONTH);
  const report = await reportOf(MONTH.with(0, calling(MONTH[0], "mcp__github__get_issue")));
  expect(find(report, "tool").command).toMatch(/^tool (mcp__github__\w+ ){5}off$/);
  expect(find(report, "tool").command).not.toContain("get_issue");
  expect(find(report, "profile").price).toBe("1 more lookup");
  expect(find(report, "profile").saving).toBeLessThan(find(before, "profile").saving);
});

test.each([
  ["folding", { globalSettings: { tbox: { fold: true } } }, ["tool", "profile", "cap"]],
  [
    "a cap",
    { globalSettings: { tbox: { caps: { "anthropic/claude-opus-4-6": { v: 1, tokens: 150_000, wrote: 50_000 } } } } },
    ["fold", "tool", "profile"],
  ],
  ["on demand", { entries: chose("auto", "tbox.mcp@github") }, ["fold", "cap"]],
  ["off", { entries: [ruled(false, "mcp__github__*")] }, ["fold", "cap"]],
])("%s is not offered once it is on", async (_name, sample, left) => {
  expect(commandsOf(await reportOf(MONTH, { sample })).map((command) => command.split(" ")[0])).toEqual(left);
});

test.each([
  ["a toggle", { entries: chose("off", "portal.web") }],
  ["a default profile", { globalSettings: { tbox: { profile: "review" } } }],
])("on demand does not put a profile in place of %s", async (_name, sample) => {
  const commands = commandsOf(await reportOf(MONTH, { sample }));
  expect(commands).toContain("all auto --on");
  expect(commands).not.toContain("profile lean --default");
});

test("skills that were paid for and never used go on demand, and one that was read or invoked stays", async () => {
  const entryOf = ([name, text]) =>
    `<skill>\n<name>${name}</name>\n<description>${text}</description>\n<location>/skills/${name}/SKILL.md</location>\n</skill>`;
  const files = sampleMonth(3, { requests: 8, idleTools: {} });
  for (const lines of files)
    lines[1].message.sections.skills = `<skills>\n${Object.entries(FORTY_SKILLS).map(entryOf).join("\n")}\n</skills>`;
  files[0] = calling(files[0], "read", { path: "../skills/pdf/SKILL.md" });
  files[1][2].message.content[0].text =
    '<skill name="spreadsheets" location="/skills/spreadsheets/SKILL.md">\nSteps.\n</skill>';
  const skills = Object.entries(FORTY_SKILLS).map(([name, description]) => ({
    name,
    description,
    path: `/skills/${name}/SKILL.md`,
  }));
  const report = await reportOf(files, { sample: { skills } });
  const { command, saving, text } = find(report, "skill");
  expect(text).toBe("Put 38 unused skills on demand");
  expect(command).toMatch(/^skill billing-debug .* auto$/);
  expect(command).not.toMatch(/pdf|spreadsheets/);
  expect(saving).toBeLessThan(sum(report.parts.filter(({ id }) => id.startsWith("skill:"))));
  expect(partIn(report, "skill:spreadsheets", "invoked").cost).toBeGreaterThan(0);
});

test("tools that were on demand have saved about what they would have cost", async () => {
  const [lines] = sampleMonth(1, { requests: 30 });
  const declared = await reportOf([lines]);
  const [bare] = sampleMonth(1, { requests: 30, idleTools: {} });
  const tools = lines[1].message.toolsAdded.map(({ name }) => name).filter((name) => name.startsWith("mcp__"));
  bare[1].message.toolsAdded = lines[1].message.toolsAdded;
  bare.splice(1, 0, { type: "custom", id: "c", parentId: null, customType: CONCEALED_ENTRY, data: { tools } });
  bare[2].parentId = "c";
  const report = await reportOf([bare]);
  expect(report.saved).toMatchObject([{ by: "onDemand" }]);
  expect(report.saved[0].saving / (declared.total.cost - report.total.cost)).toBeCloseTo(1, 0);
});
