import { join } from "node:path";
import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

const TBOX_TEST_PI = join(import.meta.dirname, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/oldest-pi/*.check.ts", "test/e2e/*.test.ts"],
    env: { ...base.test.env, TBOX_TEST_PI },
  },
});
