import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { bundledLicences } from "./licences.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * Replaces the modules that `filter` matches with generated code.
 * @param {string} name
 * @param {RegExp} filter
 * @param {(path: string) => string} source
 * @returns {import("esbuild").Plugin}
 */
function virtualModules(name, filter, source) {
  return {
    name,
    setup(bundler) {
      bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: name }));
      bundler.onLoad({ filter: /./, namespace: name }, ({ path }) => ({ contents: source(path) }));
    },
  };
}

// A chunk that imported Pi itself would get a second copy of Pi's classes, so src/tbox/index.ts hands them over.
const piPackages = virtualModules(
  "pi",
  /^(handed:)?(@earendil-works\/|typebox($|\/))/,
  // Through an ES module, as esbuild copies all of a CommonJS module's exports for each file that imports it.
  (path) =>
    path.startsWith("handed:")
      ? `module.exports = globalThis[Symbol.for("pi-tbox-ink.packages")]["${path.slice("handed:".length)}"];`
      : `export * from "handed:${path}";`,
);

// These install signal handlers of their own, which would change how Pi exits on SIGINT.
const noSignalHandlers = virtualModules(
  "no-signal-exit",
  /^(signal-exit|when-exit)$/,
  () => "const onExit = () => () => {}; module.exports = Object.assign(onExit, { onExit });",
);

/**
 * esbuild makes a chunk of each set of files that the same lazy imports share, and Node takes its time over each.
 * With every lazy import of ours reaching the entry, all that a start needs is one chunk.
 * @type {import("esbuild").Plugin}
 */
const oneChunkAtStart = {
  name: "lazy",
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.tsx?$/ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import" ? { path: relative(root, join(resolveDir, path)), namespace: "lazy" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import "./src/index.ts"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: root,
    }));
  },
};

/** @satisfies {import("esbuild").BuildOptions} */
const OPTIONS = {
  absWorkingDir: root,
  entryPoints: ["src/index.ts"],
  outExtension: { ".js": ".mjs" },
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node22",
  mainFields: ["module", "main"],
  jsx: "automatic",
  // With a `fetch`, Yoga loads a whole HTTP client to read its own data: URL.
  define: { fetch: "undefined", "process.env.NODE_ENV": '"production"', "process.env.DEV": '"false"' },
  external: ["react-devtools-core", "ws"],
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  plugins: [piPackages, noSignalHandlers, oneChunkAtStart],
  metafile: true,
  logLevel: "warning",
};

/** Makes `dist`, whole or not at all: two Pis may start on an unbuilt clone at once. */
export async function bundle() {
  const [dist, outdir] = [join(root, "dist"), join(root, `dist-${process.pid}`)];
  try {
    const { metafile } = await build({ ...OPTIONS, outdir });
    writeFileSync(join(outdir, "THIRD-PARTY-LICENSES.txt"), bundledLicences(root, metafile));
    renameSync(outdir, dist);
  } catch (error) {
    rmSync(outdir, { recursive: true, force: true });
    if (!existsSync(join(dist, "index.mjs"))) throw error;
  }
}
