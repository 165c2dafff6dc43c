import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_DIR } from "./support/sandbox.ts";
import { scratchFolder } from "./support/scratch.ts";

/** Lowest first: each may import those before it. */
const LAYERS = ["util", "policy", "cost", "config", "archive", "store", "pi", "bridge", "commands", "features/one"].map(
  (name) => `src/${name}`,
);

const importing = (source) => `import { x } from "${source}";`;
const pathTo = (from, to) => `./${relative(from, to)}/a.ts`.replace("./../", "../");
const edge = (from, to) => [from, importing(pathTo(from, to))];
const lazily = (from, to) => [from, `await import("${pathTo(from, to)}");`];

const FORBIDDEN = [
  ...LAYERS.flatMap((from, at) => LAYERS.slice(at + 1).map((to) => edge(from, to))),
  ...["src/util", "src/policy", "src/cost", "src/store"].flatMap((pure) => [
    ...["@earendil-works/pi-tui", "node:fs", "node:fs/promises"].map((source) => [pure, importing(source)]),
    [pure, "process.exit();"],
  ]),
  ...LAYERS.filter((layer) => layer !== "src/bridge").flatMap((layer) => [
    ...["react", "react/jsx-runtime", "ink", "zustand"].map((source) => [layer, importing(source)]),
    edge(layer, "hooks"),
    edge(layer, "components/common"),
  ]),
  ...["src/features/one", "src/features/one/deep", "components/one", "components/one/deep"].flatMap((from) =>
    ["src/features/two", "components/two/deep"].flatMap((to) => [edge(from, to), lazily(from, to)]),
  ),
  ...["components/one", "hooks"].flatMap((from) => [edge(from, "src/bridge"), edge(from, "src/pi")]),
  edge("components/common", "src/features/one"),
  edge("hooks", "src/features/one"),
  ["src/features/one", 'import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";'],
  ["src/features/one", importing("../../pi/runtime.ts")],
  ["src/policy", 'import type { X } from "./back.ts"; export type Y = X;', "cycle"],
];

const ALLOWED = [
  ...LAYERS.flatMap((from, at) => LAYERS.slice(0, at + 1).map((to) => edge(from, to))),
  ["src/bridge", importing("ink")],
  ["src/pi", importing("zustand/vanilla")],
  edge("src/bridge", "components/common"),
  edge("src/features/one/deep", "src/features/one/other"),
  lazily("src/features/one", "components/one"),
  ...["src/features/one", "src/store", "components/common", "hooks"].map((to) => edge("components/one", to)),
];

test("the linter rejects each import that points the wrong way, and no other", () => {
  const root = scratchFolder();
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const { linter, overrides } = JSON.parse(readFileSync(join(PACKAGE_DIR, "biome.json"), "utf8"));
  write("biome.json", JSON.stringify({ linter: { rules: { ...linter.rules, preset: "none" } }, overrides }));
  cpSync(join(PACKAGE_DIR, "scripts/own-feature.grit"), join(root, "scripts/own-feature.grit"));
  write("src/policy/back.ts", 'import type { Y } from "./cycle.ts"; export type X = Y;');
  const cases = [...FORBIDDEN, ...ALLOWED];
  const pathOf = ([folder, , name], index) => `${folder}/${name ?? `case-${index}`}.ts`;
  for (const [index, each] of cases.entries()) write(pathOf(each, index), each[1]);

  const biome = join(PACKAGE_DIR, "node_modules/@biomejs/biome/bin/biome");
  const args = [biome, "lint", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  expect(cases.filter((each, index) => stdout.includes(pathOf(each, index)))).toEqual(FORBIDDEN);
});
