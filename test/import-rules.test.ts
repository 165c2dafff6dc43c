import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_DIR } from "./support/sandbox.ts";
import { scratchFolder } from "./support/scratch.ts";

const FOUNDATION = ["bridge", "commands", "core", "host", "masking", "store", "tbox"];
/** Read from the disk, so that a new feature fails here until biome.json names it. */
const FEATURES = readdirSync(join(PACKAGE_DIR, "src")).filter(
  (name) => !name.includes(".") && !FOUNDATION.includes(name),
);

const importing = (source) => `import { x } from "${source}";`;

const FORBIDDEN = [
  ...["@earendil-works/pi-tui", "react", "node:fs", "node:fs/promises", "../host/host.ts"].map((source) => [
    "src/core",
    importing(source),
  ]),
  ["src/core", "process.exit();"],
  ...FEATURES.flatMap((feature) => [
    ["src/other", importing(`../${feature}/a.ts`)],
    ["src/other/deep", `await import("../../${feature}/deep/a.ts");`],
    ["src/host", importing(`../${feature}/a.ts`)],
  ]),
  ...["react", "react/jsx-runtime", "ink", "zustand", "../../components/common/panel.tsx", "../../hooks/keys.ts"].map(
    (source) => ["src/toolsets", importing(source)],
  ),
  ["src", importing("ink")],
];

const ALLOWED = [
  ["src/core", importing("./text.ts")],
  ["src/toolsets", importing("../host/host.ts")],
  ["src/toolsets", importing("../bridge/views/timeline.ts")],
  ["src/host", importing("zustand/vanilla")],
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
