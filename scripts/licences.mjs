import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

/**
 * The licence of each package that has code in the bundle, as esbuild's metafile tells.
 * @param {string} root
 * @param {import("esbuild").Metafile} metafile
 */
export function bundledLicences(root, metafile) {
  const folders = Object.values(metafile.outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([path, { bytesInOutput }]) => (bytesInOutput > 0 && path.match(PACKAGE_FOLDER)?.[0]) || []);
  const notices = new Set([...new Set(folders)].map((folder) => noticeOf(join(root, folder))));
  return ["This folder bundles code from these packages.\n", ...[...notices].sort()].join(`\n${"=".repeat(80)}\n`);
}

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  const credit = `By ${author?.name ?? author ?? "its contributors"}. The package ships no licence file.`;
  return `${name} ${version} (${license ?? "see below"})\n\n${texts.join("\n\n") || credit}\n`;
}
