import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_DIR } from "./support/sandbox.ts";
import { scratchFolder } from "./support/scratch.ts";

const FEATURES = readdirSync(join(PACKAGE_DIR, "src/features")).map((name) => `features/${name}`);

const importing = (source) => `import { x } from "${source}";`;

const FORBIDDEN = [
  ...["@earendil-works/pi-tui", "react", "node:fs", "node:fs/promises", "../pi/host.ts"].map((source) => [
    "src/policy",
    importing(source),
  ]),
  ["src/policy", "process.exit();"],
  ...FEATURES.flatMap((feature) => [
    ["src/other", importing(`../${feature}/a.ts`)],
    ["src/other/deep", `await import("../../${feature}/deep/a.ts");`],
    ["src/pi", importing(`../${feature}/a.ts`)],
  ]),
  ...["react", "react/jsx-runtime", "ink", "zustand", "../../hooks/keys.ts"].map((source) => [
    "src/commands",
    importing(source),
  ]),
  ["src", importing("ink")],
];

const ALLOWED = [
  ["src/policy", importing("./text.ts")],
  ["src/commands", importing("../pi/host.ts")],
  ["src/commands", importing("../bridge/views/blackbox.ts")],
  ["src/pi", importing("zustand/vanilla")],
  ["src/bridge", importing("ink")],
  ["src/bridge", importing("../../components/common/panel.tsx")],
];

test("the linter rejects each import that crosses a layer, and no other", () => {
  const root = scratchFolder();
  const { overrides } = JSON.parse(readFileSync(join(PACKAGE_DIR, "biome.json"), "utf8"));
  writeFileSync(join(root, "biome.json"), JSON.stringify({ linter: { rules: { preset: "none" } }, overrides }));
  const cases = [...FORBIDDEN, ...ALLOWED];
  const pathOf = (folder, index) => `${folder}/${folder === "src" ? "index" : `case-${index}`}.ts`;
  for (const [index, [folder, code]] of cases.entries()) {
    const file = join(root, pathOf(folder, index));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, code);
  }

  const biome = join(PACKAGE_DIR, "node_modules/@biomejs/biome/bin/biome");
  const args = [biome, "lint", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  expect(cases.filter(([folder], index) => stdout.includes(pathOf(folder, index)))).toEqual(FORBIDDEN);
});
