import "./require-node.mjs";
import { readFileSync } from "node:fs";
import module from "node:module";
import { transformSync } from "esbuild";

// The React that the bundle has.
process.env.NODE_ENV = "production";

// Node strips types by itself, but knows no JSX.
module.registerHooks({
  load(url, context, next) {
    if (!url.endsWith(".tsx")) return next(url, context);
    const { code } = transformSync(readFileSync(new URL(url)), { loader: "tsx", jsx: "automatic", sourcefile: url });
    return { format: "module", source: code, shortCircuit: true };
  },
});
