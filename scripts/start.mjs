import "./require-node.mjs";

// Imported late: an old Node would reject the demo's TypeScript before the version check could speak.
await import("./build.mjs");
const { runDemo } = await import("./demo/run.ts");

process.exitCode = await runDemo(process.argv.slice(2));
