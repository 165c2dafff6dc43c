import { expect, test } from "vitest";
import { searchRules } from "../../src/features/discipline/rules.ts";
import { DISCIPLINE, settingOf } from "../../src/features/discipline/setting.ts";

const named = (...tools) => [...searchRules(new Set(tools), false).matchAll(/`(\w+)`/g)].map(([, name]) => name);

test("the rules name the best declared tool for each job, and no other", () => {
  expect(named("bash", "read", "grep", "find", "ls", "ffgrep")).toEqual(["ffgrep", "find", "ls", "read", "bash"]);
  expect(named("fffind", "find", "powershell")).toEqual(["fffind", "powershell"]);
  expect(named("ls")).toEqual(["ls"]);
  expect(searchRules(new Set(["bash", "edit"]), true)).toBe("");
});

test("rg is recommended only where it is installed", () => {
  const tools = new Set(["bash", "ls"]);
  expect([searchRules(tools, true), searchRules(tools, false)].map((rules) => /\brg\b/.test(rules))).toEqual([
    true,
    false,
  ]);
});

test.each([{}, { theme: "dark" }, { tbox: { other: 1 } }])("off leaves %j as it was before on", (settings) => {
  expect(DISCIPLINE.set(undefined)(DISCIPLINE.set(true)(settings))).toEqual(settings);
});

test("the project's setting wins, and one that is not a boolean has no say", () => {
  const options = (global, project) => ({
    options: { global: { toolDiscipline: global }, project: { toolDiscipline: project } },
  });
  expect(settingOf(options())).toEqual({ enabled: false, source: "default" });
  expect(settingOf(options(true, false))).toEqual({ enabled: false, source: "project" });
  expect(settingOf(options(true, "off"))).toEqual({ enabled: true, source: "global" });
});
