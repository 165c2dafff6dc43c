import "./require-node.mjs";

// Imported late: an old Node would reject the TypeScript before the version check could speak.
const { checkInstall } = await import("./install/check.ts");

await checkInstall();
