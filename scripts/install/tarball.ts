import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { publint } from "publint";
import { formatMessage } from "publint/utils";

const LICENCES = "dist/THIRD-PARTY-LICENSES.txt";
const ALLOWED =
  /^(package\.json|README\.md|LICENSE|settings\.schema\.json|src\/tbox\/index\.ts|dist\/[^/]+\.mjs|docs\/examples\/.+)$/;

/** Runs `npm pack`, checks what it holds, and gives its path. */
export async function packTarball(checkout: string, destination: string): Promise<string> {
  const report = execFileSync("npm", ["pack", "--json", "--pack-destination", destination], { cwd: checkout });
  const [{ filename, files, size }] = JSON.parse(report.toString());
  const others = files.map(({ path }: { path: string }) => path).filter((path: string) => !ALLOWED.test(path));
  assert.deepEqual(others, [LICENCES], "The tarball must hold what runs, its licences and nothing else");
  for (const name of ["ink", "react", "yoga-layout", "fuse.js"]) {
    assert.match(readFileSync(join(checkout, LICENCES), "utf8"), new RegExp(`^${name} \\d`, "m"));
  }

  const path = join(destination, filename);
  const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(readFileSync(path)).buffer } });
  assert.deepEqual(
    messages.filter(({ type }) => type !== "suggestion").map((message) => formatMessage(message, pkg)),
    [],
  );
  assert.ok(pkg.keywords.includes("pi-package"), "Pi's gallery finds packages by the keyword pi-package");
  console.log(`ok  ${filename}: ${files.length} files, ${Math.round(size / 1024)} KB, passes publint`);
  return path;
}
