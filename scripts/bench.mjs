import "./require-node.mjs";

// Imported late: an old Node would reject the benchmark's TypeScript before the version check could speak.
await import("./build.mjs");
const { runBenchmark } = await import("../test/bench/run.ts");

process.exitCode = await runBenchmark(process.argv.slice(2));
