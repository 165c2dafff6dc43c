import { globSync, readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { Type } from "typebox";
import { expect, test } from "vitest";
import { settingsSchema } from "../../scripts/schema/settings-schema.ts";
import { setting } from "../../src/config/setting.ts";

const read = (path) => readFileSync(path, "utf8");
const shipped = JSON.parse(read("settings.schema.json"));
const validate = new Ajv({ strict: true }).compile(shipped);
const faultsOf = (settings) => (validate(settings) ? [] : validate.errors.map(({ instancePath }) => instancePath));

test("settings.schema.json is what `npm run schema` writes, and is in the package", () => {
  expect(shipped).toEqual(settingsSchema());
  expect(JSON.parse(read("package.json")).files).toContain("settings.schema.json");
});

test("a setting with no meaning, and a meaning with no setting, are named", () => {
  expect(() => settingsSchema([setting("greet", Type.Boolean())])).toThrow(/tbox\.greet.*tbox\.slim/);
});

test.for(["agent", "project/.pi"])("it accepts what a release stored in %s, Pi's own keys included", (folder) => {
  expect(faultsOf(JSON.parse(read(`test/releases/f30cce9/stored/${folder}/settings.json`)))).toEqual([]);
});

test("it accepts the examples of the manual", () => {
  const manual = ["README.md", ...globSync("docs/**/*.md")].map(read).join("\n");
  const isOurs = new RegExp(`"(${Object.keys(shipped.properties).join("|")})":`);
  const examples = [...manual.matchAll(/```json\n([^`]+)```|`("\w+": \{[^`\n…]+\})`/g)]
    .map(([, block, inline]) => block ?? `{ ${inline} }`)
    .filter((text) => isOurs.test(text));
  expect(examples).not.toEqual([]);
  for (const text of examples) expect(faultsOf(JSON.parse(text)), text).toEqual([]);
});

test.for([
  ["/tbox", { tbox: { folds: true } }],
  ["/tbox/slim", { tbox: { slim: "true" } }],
  ["/tbox/onDemand", { tbox: { onDemand: "toolset-state:web" } }],
  ["/tbox/toolRules/0", { tbox: { toolRules: [{ pattern: "bash" }] } }],
  ["/tbox/toolRules/0/mode", { tbox: { toolRules: [{ pattern: "bash", enabled: true, mode: "on" }] } }],
  ["/tbox/toolbox", { tbox: { toolbox: { confirmed: true } } }],
  ["/tbox/toolbox/ttl", { tbox: { toolbox: { ttl: 0 } } }],
  ["/tbox/folding/recentChars", { tbox: { folding: { recentChars: "50k" } } }],
  ["/tbox/profiles", { tbox: { profiles: { off: {} } } }],
  ["/tbox/profiles/mine", { tbox: { profiles: { mine: { readonly: true } } } }],
  ["/tbox/profiles/mine/tools/bash", { tbox: { profiles: { mine: { tools: { bash: false } } } } }],
  ["/toolsetDefaults/toolset-state:web", { toolsetDefaults: { "toolset-state:web": false } }],
  ["/piToolMasking/childPolicy", { piToolMasking: { childPolicy: "inherit" } }],
])("it rejects a mistake at %s", ([path, settings]) => {
  expect(faultsOf(settings)).toContain(path);
});
