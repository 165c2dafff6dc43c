import { Type } from "typebox";
import { expect, test } from "vitest";
import { ignoredServers, ignoredSettings } from "../../src/config/ignored.ts";
import { setting } from "../../src/config/setting.ts";

const ctx = { cwd: "/p" };
const files = (project) => ({ global: {}, project, problems: [] });
const named = (project) => ignoredSettings(ctx, files(project), [setting("greet", Type.Boolean())]);
const rules = (...toolRules) => ({ tbox: { toolRules } });

test.each([
  [{ toolsetDefaults: { a: false } }, "toolsetDefaults.a", 'must be { "enabled": true } or'],
  [{ toolsetDefaults: { a: { enable: false } } }, "toolsetDefaults.a.enabled", "must be true or false."],
  [{ toolsetDefaults: ["a"] }, "toolsetDefaults", "must be an object"],
  [{ toolsetDefaults: { "caf\uFFFD": { enabled: false } } }, 'toolsetDefaults["caf\uFFFD"]', "has a character in"],
  [{ toolSetDefaults: {} }, "toolSetDefaults", 'is ignored. Write it as "toolsetDefaults": ….'],
  [rules({ pattern: "a", enabled: "false" }), "tbox.toolRules[0].enabled", "must be true or false, without quotes"],
  [rules({ pattern: "a", enabled: true }, "b"), "tbox.toolRules[1]", "must be an object"],
  [rules({ enabled: false }), "tbox.toolRules[0].pattern", "must be a string"],
  [{ tbox: { onDemand: "a" } }, "tbox.onDemand", "must be a list"],
  [{ tbox: { onDemand: ["a\nb"] } }, 'tbox.onDemand["a b"]', "is ignored: toolsetDefaults in that file has no such"],
  [{ tbox: false }, "tbox", "must be an object"],
  [{ tbox: { greet: 1 } }, "tbox.greet", "must be true or false"],
  [{ tbox: { great: true } }, "tbox.great", "is no setting. Use onDemand, toolRules or greet."],
  [{ "tbox.greet": true }, '["tbox.greet"]', 'is ignored. Write it as "tbox": { "greet": … }.'],
  [{ piToolMasking: { childPolicy: "Settings" } }, "piToolMasking.childPolicy", 'must be "defer" or "settings"'],
  [{ piToolMasking: { childpolicy: "settings" } }, "piToolMasking.childpolicy", "is no setting. Use childPolicy."],
])("%j is named", (settings, key, why) => {
  expect(named(settings)).toEqual([expect.stringContaining(`${key} in /p/.pi/settings.json ${why}`)]);
});

test("good settings, notes in them and the keys of others are not", () => {
  const toolsetDefaults = { a: { enabled: true, note: "mine" } };
  const tbox = { onDemand: ["a"], toolRules: [{ pattern: "a", enabled: false, note: 1 }], greet: true };
  expect(named({ toolsetDefaults, tbox, piToolMasking: { childPolicy: "defer" }, greet: 1, theme: 2 })).toEqual([]);
});

test("so is a wrong value among those that we read of a server", () => {
  const mcpServers = { good: { command: "a", exposure: "direct" }, bad: { command: "a", enabled: "false" } };
  expect(ignoredServers(ctx, files({ mcpServers }))).toEqual([
    expect.stringContaining("mcpServers.bad.enabled in /p/.pi/mcp.json must be true or false"),
  ]);
});
