import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,tsx}"],
    // These only bound a hang: end-to-end tests start several real Pi processes each.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // They also wait for those processes, so even two cores have room for two workers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    env: { TZ: "UTC" },
  },
});
